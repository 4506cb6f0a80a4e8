import { useCallback, type ReactNode } from "react";
import type { Handoff, Session } from "../../../../model/api.js";
import { MAX_RATING } from "../../../../model/limits.js";
import { listClosed } from "../../api/handoffs.js";
import { momentOf } from "../format.js";
import { useDesk } from "../hooks.js";
import { OutcomeTag } from "../outcomes.js";
import { useReading } from "../use-reading.js";

const NO_HANDOFFS: readonly Handoff[] = [];

/** A session's closed handoffs, newest first. Only a supervisor gets any. */
export function useHistory(session: Session | undefined): readonly Handoff[] {
  const { agent } = useDesk();
  const sessionId = agent.role === "supervisor" && session?.handoff ? session.sessionId : undefined;
  const read = useCallback(
    async () => (sessionId === undefined ? NO_HANDOFFS : (await listClosed({ sessionId })).items),
    [sessionId],
  );
  return useReading(read).value ?? NO_HANDOFFS;
}

export function Rating({ handoff }: { handoff: Handoff }): ReactNode {
  return (
    <>
      {handoff.rating} of {MAX_RATING}
      {handoff.ratingComment !== null && (
        <p className="comment" dir="auto">
          {handoff.ratingComment}
        </p>
      )}
    </>
  );
}

/** `latestId` names the handoff whose reason is on the screen already. */
export function History({
  closed,
  latestId,
}: {
  closed: readonly Handoff[];
  latestId?: string | null;
}): ReactNode {
  return (
    <ol className="history">
      {closed.map((handoff) => (
        <li key={handoff.handoffId}>
          <p className="muted small">
            {[handoff.closedAt && momentOf(handoff.closedAt), handoff.closedBy ?? handoff.agentName]
              .filter(Boolean)
              .join(" · ")}
          </p>
          {handoff.handoffId !== latestId && (
            <>
              <p dir="auto">{handoff.reason}</p>
              <OutcomeTag outcome={handoff.outcome} />
            </>
          )}
          {handoff.rating !== null && (
            <div>
              Rated <Rating handoff={handoff} />
            </div>
          )}
        </li>
      ))}
    </ol>
  );
}
