import { CircleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { Conversation } from "../../state/conversation.js";
import { useStore } from "../hooks.js";

export function UnsentReplies({ conversation }: { conversation: Conversation }): ReactNode {
  const { unsent, failures } = useStore(conversation);
  return unsent.map((reply) => {
    const failure = failures[reply.responseId];
    return (
      <div
        key={reply.responseId}
        className="turn"
        data-role="AGENT"
        data-unsent={failure ? "failed" : "sending"}
      >
        {!failure && (
          <div className="byline">
            <span className="spinner" /> Sending…
          </div>
        )}
        <p className="bubble" dir="auto">
          {reply.content}
        </p>
        {failure && (
          <p className="failure" role="alert">
            <CircleAlert />
            <span>Not sent. {failure}</span>
            <button className="link" onClick={() => conversation.send(reply)}>
              Retry
            </button>
            <button className="link" onClick={() => conversation.discard(reply.responseId)}>
              Discard
            </button>
          </p>
        )}
      </div>
    );
  });
}
