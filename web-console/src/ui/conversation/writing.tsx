import { Lock, MessageSquare } from "lucide-react";
import type { ReactNode } from "react";
import type { Conversation } from "../../state/conversation.js";
import { hasWords } from "../../state/draft-storage.js";
import { useStore } from "../hooks.js";
import { Problem } from "../parts.js";
import { ClaimBar } from "./claim.js";
import { Composer } from "./composer.js";
import { NoteComposer } from "./note-composer.js";
import { useGivenFiles } from "./use-given-files.js";

const BOXES = [
  { box: "reply", label: "Reply", Icon: MessageSquare },
  { box: "note", label: "Private note", Icon: Lock },
] as const;

/** The reply box or the note box. Each has its own text, and only the agent changes from one to the other. */
export function Writing({ conversation }: { conversation: Conversation }): ReactNode {
  const state = useStore(conversation);
  const { overview } = useStore(conversation.live);
  const whyNoFile = useGivenFiles(conversation);
  const hasHiddenWords = hasWords(state, state.box === "note" ? "reply" : "note");
  return (
    <>
      <Problem message={whyNoFile} />
      {overview && <ClaimBar conversation={conversation} session={overview.session} />}
      {(overview !== undefined || hasHiddenWords) && (
        <div className="boxes" role="group" aria-label="What to write">
          {BOXES.map(({ box, label, Icon }) => (
            <button
              key={box}
              data-box={box}
              aria-pressed={box === state.box}
              onClick={() => conversation.writeIn(box)}
            >
              <Icon /> {label}
              {box !== state.box && hasHiddenWords && <span className="tag">Draft</span>}
            </button>
          ))}
        </div>
      )}
      {state.box === "note" ? (
        <NoteComposer conversation={conversation} />
      ) : (
        <Composer conversation={conversation} />
      )}
    </>
  );
}
