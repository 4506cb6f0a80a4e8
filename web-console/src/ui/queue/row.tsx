import { Clock } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import type { Handoff } from "../../../../model/api.js";
import type { Attention } from "../../state/attention.js";
import { linkTo } from "../../state/route.js";
import { useClosingTime } from "../closing.js";
import { customerName } from "../ids.js";
import { useDesk, useStore } from "../hooks.js";
import { Avatar } from "../parts.js";
import { Since } from "../time.js";

const URGENT_PRIORITY = 7;

export function Priority({ level }: { level: number | null }): ReactNode {
  if (!level) return null;
  return <span className={`tag ${level >= URGENT_PRIORITY ? "red" : "amber"}`}>Priority {level}</span>;
}

export function AttentionMarks({ attention }: { attention: Attention | undefined }): ReactNode {
  if (!attention) return null;
  const { unreadCount, isStuck, transferredBy, parting } = attention;
  return (
    <>
      {transferredBy && <span className="tag accent clip">From {transferredBy}</span>}
      {isStuck && <span className="tag red">Not sent</span>}
      {parting && <span className="tag amber">Text kept</span>}
      {unreadCount > 0 && (
        <span className="unread">
          {unreadCount}
          <span className="unseen"> unread</span>
        </span>
      )}
    </>
  );
}

export function QueueRow({ handoff }: { handoff: Handoff }): ReactNode {
  const desk = useDesk();
  const { open, attention } = useStore(desk);
  const { sessionId, status, reason, priority, requestedAt, claimedAt, agentName } = handoff;
  const name = customerName(handoff);
  const closesAt = useClosingTime(handoff);
  const since = claimedAt ?? requestedAt;
  // Only for a mouse: Enter on a row may be stray typing, and a tap would bring up a phone's keyboard.
  const goToReply = ({ nativeEvent, ctrlKey, metaKey, shiftKey }: MouseEvent): void => {
    const isMouse = (nativeEvent as PointerEvent).pointerType === "mouse";
    const opensAnotherTab = ctrlKey || metaKey || shiftKey;
    if (isMouse && !opensAnotherTab && desk.holds(handoff)) desk.conversation(sessionId)?.wantFocus(true);
  };
  return (
    <li>
      <a
        className="row"
        href={linkTo(sessionId)}
        data-session-id={sessionId}
        aria-current={open?.sessionId === sessionId}
        onClick={goToReply}
      >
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
            {closesAt && <span className="tag red">Closing soon</span>}
            <AttentionMarks attention={attention.find((each) => each.sessionId === sessionId)} />
          </span>
        </span>
      </a>
    </li>
  );
}
