import { ArrowLeft, Hourglass, Info, Search } from "lucide-react";
import type { ReactNode } from "react";
import type { Session } from "../../../../model/api.js";
import type { Conversation } from "../../state/conversation.js";
import { openSession } from "../../state/route.js";
import { useAction, useDesk, useStore } from "../hooks.js";
import { customerName } from "../ids.js";
import { Avatar, IconButton, Problem } from "../parts.js";
import { StatusTag } from "../status.js";
import { Until, useClock } from "../time.js";
import { Releases, standingOf } from "./release.js";

const EXPIRY_WARNING_MS = 30 * 60_000;

interface HeaderProps {
  readonly conversation: Conversation;
  readonly session: Session;
  readonly showsDetails: boolean;
  readonly onSearch: () => void;
  readonly onToggleDetails: () => void;
}

export function Header({
  conversation,
  session,
  showsDetails,
  onSearch,
  onToggleDetails,
}: HeaderProps): ReactNode {
  const desk = useDesk();
  const { status, handoff, expiresAt } = session;
  const words = useStore(conversation);
  const releasing = useAction(`${standingOf(handoff)} ${words.unsent.length} ${words.unsavedNotes.length}`);
  const expiresSoon = useClock((now) => Date.parse(expiresAt) - now < EXPIRY_WARNING_MS);
  const mayRelease = desk.holds(handoff) || (desk.agent.role === "supervisor" && status !== "BOT");
  const name = customerName(session);

  return (
    <div className="conversation-header">
      <div className="bar">
        <span className="narrow-only">
          <IconButton icon={ArrowLeft} label="Back to the inbox" onClick={() => openSession(undefined)} />
        </span>
        <Avatar name={name} />
        <div className="grow">
          <h2 className="clip" title={name}>
            {name}
          </h2>
          <p className="standing">
            <StatusTag status={status} />
            <span className={expiresSoon ? "tag red" : "expiry"}>
              <Hourglass /> Expires in <Until time={expiresAt} />
            </span>
          </p>
        </div>
        <IconButton icon={Search} label="Search this conversation" onClick={onSearch} />
        {handoff && mayRelease && (
          <Releases conversation={conversation} handoff={handoff} action={releasing} />
        )}
        <span className="details-toggle">
          <IconButton icon={Info} label="Details" aria-expanded={showsDetails} onClick={onToggleDetails} />
        </span>
      </div>
      <Problem message={releasing.error} />
    </div>
  );
}
