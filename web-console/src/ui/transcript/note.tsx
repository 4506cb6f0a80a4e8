import { Lock } from "lucide-react";
import type { ReactNode } from "react";
import type { Note } from "../../../../model/api.js";
import { messageOf } from "../../api/errors.js";
import type { Conversation } from "../../state/conversation.js";
import { momentOf, timeOf } from "../format.js";
import { useStore } from "../hooks.js";
import { RedactButton } from "../supervisor/redact-button.js";
import { Failure } from "./failure.js";

function Frame({
  byline,
  text,
  children,
}: {
  byline: ReactNode;
  text: string | null;
  children?: ReactNode;
}): ReactNode {
  return (
    <div className="note" role="note">
      <div className="byline">
        <Lock /> <strong>Private note</strong> {byline}
      </div>
      <p dir="auto">{text ?? <em className="muted">Redacted</em>}</p>
      {children}
    </div>
  );
}

export function NoteView({ note: { noteId, text, authorName, createdAt } }: { note: Note }): ReactNode {
  const byline = (
    <>
      <span className="clip">{authorName}</span>
      {createdAt && (
        <time dateTime={createdAt} title={momentOf(createdAt)}>
          {timeOf(createdAt)}
        </time>
      )}
      {text !== null && <RedactButton label="Redact the note" kind="note" id={noteId} />}
    </>
  );
  return <Frame byline={byline} text={text} />;
}

export function UnsavedNotes({ conversation }: { conversation: Conversation }): ReactNode {
  const { noteOutbox } = conversation;
  const { unsavedNotes } = useStore(conversation);
  const failure = useStore(noteOutbox).isSaving ? undefined : noteOutbox.failure;
  return unsavedNotes.map(({ noteId, text }, position) => (
    <Frame key={noteId} byline={!failure && "Saving…"} text={text}>
      {failure && (
        <Failure
          why={position === 0 ? `Not saved. ${messageOf(failure.error)}` : "Waiting for the note above."}
          onRetry={position === 0 ? () => noteOutbox.retry() : undefined}
          onDiscard={() => noteOutbox.discard(noteId)}
          refocus={() => conversation.writeIn(conversation.state.box)}
        />
      )}
    </Frame>
  ));
}
