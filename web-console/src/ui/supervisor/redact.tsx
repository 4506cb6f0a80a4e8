import type { ReactNode } from "react";
import type { Turn } from "../../../../model/api.js";
import { redactTurn } from "../../api/privacy.js";
import type { Conversation } from "../../state/conversation.js";
import { Confirm } from "../dialog.js";

interface RedactProps {
  readonly conversation: Conversation;
  readonly turn: Turn;
  readonly onClose: () => void;
}

export function RedactDialog({ conversation: { sessionId, live }, turn, onClose }: RedactProps): ReactNode {
  const redact = async (): Promise<void> => {
    live.accept(await redactTurn(sessionId, turn.id));
    onClose();
  };
  return (
    <Confirm title="Redact this turn?" verb="Redact" onConfirm={redact} onClose={onClose}>
      <blockquote dir="auto" tabIndex={0}>
        {turn.content ?? turn.toolCalls?.map((call) => `${call.name} ${call.arguments}`).join("\n")}
      </blockquote>
      <p>Its content is removed from the transcript and from every summary. This cannot be undone.</p>
    </Confirm>
  );
}
