import { Fragment, type ReactNode } from "react";
import type { Conversation } from "../../state/conversation.js";
import { interleave, withReplaced } from "../../state/interleave.js";
import type { Transcript } from "../../state/transcript.js";
import { dayOf } from "../format.js";
import { useStore } from "../hooks.js";
import { NoteView } from "./note.js";
import { TurnView } from "./turn.js";

export interface EntriesProps {
  readonly conversation: Conversation;
  readonly transcript: Transcript;
  /** The turn that a search or a flag has led to. Each new object jumps to it again. */
  readonly sought?: { readonly turnId: string };
}

/** The stored turns and notes, under a divider for each day. */
export function Entries({ conversation, transcript, sought }: EntriesProps): ReactNode {
  const { replaced } = useStore(conversation.live);
  const entries = interleave(withReplaced(transcript, replaced), useStore(conversation.notes).notes);
  const { unsent } = useStore(conversation);
  const toolNames = new Map<string | null, string>();
  // A second answer to a message can use the first one's call ids again.
  const results = new Set(
    transcript.turns
      .filter(({ role, approval }) => role === "TOOL" && !approval)
      .map((turn) => [turn.answerId, turn.toolCallId].join()),
  );
  const days = entries.map(({ createdAt }) => dayOf(createdAt));
  return entries.map((entry, position) => {
    const isNote = "noteId" in entry;
    if (!isNote) for (const { id, name } of entry.toolCalls ?? []) toolNames.set(id, name);
    return (
      <Fragment key={isNote ? `note ${entry.noteId}` : entry.id}>
        {days[position] !== days[position - 1] && <p className="divider">{days[position]}</p>}
        {isNote ? (
          <NoteView note={entry} />
        ) : (
          <TurnView
            sessionId={conversation.sessionId}
            turn={entry}
            isReplaced={replaced.includes(entry)}
            isSought={entry.id === sought?.turnId}
            isUnconfirmed={unsent.some(({ responseId }) => responseId === entry.responseId)}
            hasResult={entry.toolCalls?.some(({ id }) => results.has([entry.answerId, id].join()))}
            toolName={toolNames.get(entry.toolCallId)}
          />
        )}
      </Fragment>
    );
  });
}
