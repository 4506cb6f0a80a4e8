import { Hand } from "lucide-react";
import { useState, type ReactNode } from "react";
import type { Session } from "../../../../model/api.js";
import type { Conversation } from "../../state/conversation.js";
import { Confirm } from "../dialog.js";
import { useAction, useDesk } from "../hooks.js";
import { Problem } from "../parts.js";
import { Since } from "../time.js";
import { Composer } from "./composer.js";

interface ClaimProps {
  readonly conversation: Conversation;
  readonly session: Session;
}

/** The composer for the agent who holds the claim, and for anyone else a button to claim or take over. */
export function ClaimOrReply({ conversation, session: { status, handoff } }: ClaimProps): ReactNode {
  const desk = useDesk();
  const { run, isBusy, error } = useAction();
  const [isConfirming, setConfirming] = useState(false);
  const [hasAsked, setAsked] = useState(false);
  const claim = async (): Promise<void> => {
    setAsked(true);
    await desk.claim(conversation);
    setConfirming(false);
  };

  if (desk.holds(handoff)) return <Composer conversation={conversation} autoFocus={hasAsked} />;
  if (status === "BOT" || !handoff) return <p className="claim muted">The bot has this conversation.</p>;
  return (
    <div className="claim">
      <Problem message={error} />
      {status === "WAITING" ? (
        <>
          <p className="grow">
            Waiting for <strong>{handoff.requestedAt && <Since time={handoff.requestedAt} />}</strong>. Claim
            the conversation to reply.
          </p>
          <button
            className="button primary"
            aria-keyshortcuts="c"
            aria-busy={isBusy}
            onClick={() => run(claim)}
          >
            <Hand /> Claim
          </button>
        </>
      ) : (
        <>
          <p className="grow">
            <strong>{handoff.agentName}</strong> has this conversation.
          </p>
          <button className="button" onClick={() => setConfirming(true)}>
            <Hand /> {desk.agent.role === "supervisor" ? "Take over" : "Take over if idle"}
          </button>
        </>
      )}
      {isConfirming && (
        <Confirm title="Take over?" verb="Take over" onConfirm={claim} onClose={() => setConfirming(false)}>
          <p>
            <strong>{handoff.agentName}</strong> will no longer be able to reply.
          </p>
        </Confirm>
      )}
    </div>
  );
}
