import { ArrowLeft, Bot, Check, Hourglass, Info, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "../../../../model/api.js";
import type { Conversation } from "../../state/conversation.js";
import { openSession } from "../../state/route.js";
import { customerName } from "../format.js";
import { useAction, useDesk } from "../hooks.js";
import { Avatar, IconButton, Problem } from "../parts.js";
import { Until, useClock } from "../time.js";

const EXPIRY_WARNING_MS = 30 * 60_000;

const STATUSES = {
  BOT: { label: "With the bot", colour: "" },
  WAITING: { label: "Waiting", colour: "amber" },
  CLAIMED: { label: "Claimed", colour: "green" },
};

const RELEASES = [
  { outcome: "REQUEUE", label: "Requeue", Icon: Undo2 },
  { outcome: "RETURN_TO_BOT", label: "Return to bot", Icon: Bot },
  { outcome: "RESOLVED", label: "Resolve", Icon: Check },
] as const;

interface HeaderProps {
  readonly conversation: Conversation;
  readonly session: Session;
  readonly showsDetails: boolean;
  readonly onToggleDetails: () => void;
}

export function Header({ conversation, session, showsDetails, onToggleDetails }: HeaderProps): ReactNode {
  const desk = useDesk();
  const { run, isBusy, error } = useAction();
  const { status, handoff, expiresAt } = session;
  const expiresSoon = useClock((now) => Date.parse(expiresAt) - now < EXPIRY_WARNING_MS);
  const mayRelease = desk.holds(handoff) || (desk.agent.role === "supervisor" && status !== "BOT");
  const releases = RELEASES.filter(({ outcome }) => outcome !== "REQUEUE" || status === "CLAIMED");
  const name = customerName(session);

  return (
    <div className="conversation-header">
      <div className="bar">
        <span className="narrow-only">
          <IconButton icon={ArrowLeft} label="Back to the inbox" onClick={() => openSession(undefined)} />
        </span>
        <Avatar name={name} />
        <div className="grow">
          <h2 className="clip">{name}</h2>
          <p className="standing">
            <span className={`tag ${STATUSES[status].colour}`}>{STATUSES[status].label}</span>
            <span className={expiresSoon ? "tag red" : "expiry"}>
              <Hourglass /> Expires in <Until time={expiresAt} />
            </span>
          </p>
        </div>
        {handoff && mayRelease && (
          <div className="buttons releases">
            {releases.map(({ outcome, label, Icon }) => (
              <button
                key={outcome}
                className={outcome === "RESOLVED" ? "button primary" : "button"}
                aria-busy={isBusy}
                onClick={() => run(() => desk.release(conversation, handoff, outcome))}
              >
                <Icon /> {label}
              </button>
            ))}
          </div>
        )}
        <span className="details-toggle">
          <IconButton icon={Info} label="Details" aria-expanded={showsDetails} onClick={onToggleDetails} />
        </span>
      </div>
      <Problem message={error} />
    </div>
  );
}
