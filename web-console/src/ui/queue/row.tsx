import { Clock } from "lucide-react";
import type { ReactNode } from "react";
import type { Handoff } from "../../../../model/api.js";
import { linkTo } from "../../state/route.js";
import { customerName } from "../format.js";
import { useDesk, useStore } from "../hooks.js";
import { Avatar } from "../parts.js";
import { Since } from "../time.js";

const URGENT_PRIORITY = 7;

export function Priority({ level }: { level: number | null }): ReactNode {
  if (!level) return null;
  return <span className={`tag ${level >= URGENT_PRIORITY ? "red" : "amber"}`}>Priority {level}</span>;
}

export function QueueRow({ handoff }: { handoff: Handoff }): ReactNode {
  const desk = useDesk();
  const { open, unread } = useStore(desk);
  const { sessionId, status, reason, priority, requestedAt, claimedAt, agentName } = handoff;
  const name = customerName(handoff);
  const since = claimedAt ?? requestedAt;
  const unreadCount = unread.get(sessionId) ?? 0;
  return (
    <li>
      <a className="row" href={linkTo(sessionId)} aria-current={open?.sessionId === sessionId}>
        <Avatar name={name} />
        <span className="row-text">
          <span className="row-line">
            <strong className="clip">{name}</strong>
            <span className="row-time" title={status === "WAITING" ? "Waiting for" : "Claimed for"}>
              {status === "WAITING" && <Clock />}
              {since && <Since time={since} />}
            </span>
          </span>
          <span className="row-line">
            <span className="row-reason" dir="auto">
              {reason}
            </span>
            {status === "WAITING" && <Priority level={priority} />}
            {status === "CLAIMED" && !desk.holds(handoff) && <span className="tag clip">{agentName}</span>}
            {unreadCount > 0 && (
              <span className="unread">
                {unreadCount}
                <span className="unseen"> unread</span>
              </span>
            )}
          </span>
        </span>
      </a>
    </li>
  );
}
