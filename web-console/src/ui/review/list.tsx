import { ArrowLeft, Check, CircleCheck, MessagesSquare } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import type { Flag, ListedSession } from "../../../../model/api.js";
import { listSessions } from "../../api/review.js";
import { linkTo, openSession, REVIEW_LISTS, type ReviewList } from "../../state/route.js";
import { Elsewhere } from "../conversation/elsewhere.js";
import { counted, momentOf } from "../format.js";
import { takeLostFocus } from "../hooks.js";
import { customerName } from "../ids.js";
import { Avatar, IconButton, Loading, Placeholder, Problem } from "../parts.js";
import { StatusTag } from "../status.js";
import { useReading } from "../use-reading.js";
import { FLAGS } from "./flags.js";

const LISTS = {
  flagged: {
    name: "Flagged",
    icon: CircleCheck,
    whenEmpty: "Nothing to review",
    why: "A thumbs-down, a guardrail's stop or a rating of 2 or less brings a conversation here.",
  },
  all: {
    name: "All",
    icon: MessagesSquare,
    whenEmpty: "No conversations",
    why: "Each is listed from its start until it expires.",
  },
};

/** One tag for each reason. */
function FlagTags({ flags }: { flags: readonly Flag[] }): ReactNode {
  return Object.entries(FLAGS).map(([reason, { label, Icon }]) => {
    const own = flags.filter((flag) => flag.reason === reason);
    if (own.length === 0) return null;
    return (
      <span key={reason} className={own.every(({ reviewed }) => reviewed) ? "tag" : "tag red"}>
        <Icon /> {label}
        {own.length > 1 && ` × ${own.length}`}
      </span>
    );
  });
}

function Row({ session, list }: { session: ListedSession; list: ReviewList }): ReactNode {
  const { sessionId, status, turnCount, createdAt, firstMessage, flags, flagged, reviewedAt } = session;
  const name = customerName({ ...session, handoff: null });
  return (
    <li>
      <a href={linkTo(sessionId, list)}>
        <Avatar name={name} />
        <span className="grow">
          <span className="row-line">
            <strong className="clip">{name}</strong>
            <time className="row-time" dateTime={createdAt}>
              {momentOf(createdAt)}
            </time>
          </span>
          <span className="preview" dir="auto">
            {firstMessage ?? <em className="muted">No message to show</em>}
          </span>
          <span className="tags">
            <FlagTags flags={flags} />
            {reviewedAt && !flagged && (
              <span className="tag green">
                <Check /> Reviewed
              </span>
            )}
            {status !== "BOT" && <StatusTag status={status} />}
            <span className="muted small">{counted(turnCount, "turn")}</span>
          </span>
        </span>
      </a>
    </li>
  );
}

function Rows({ list }: { list: ReviewList }): ReactNode {
  const [wanted, setWanted] = useState(1);
  const read = useCallback(() => listSessions(list === "flagged", wanted), [list, wanted]);
  const { value: page, error, reread } = useReading(read);
  const { icon, whenEmpty, why } = LISTS[list];
  if (error !== undefined) return <Problem message={error} onRetry={reread} />;
  if (!page) return <Loading label="Loading the conversations…" />;
  if (page.items.length === 0) {
    return (
      <Placeholder icon={icon} title={whenEmpty}>
        <p>{why}</p>
      </Placeholder>
    );
  }
  return (
    <>
      <ul>
        {page.items.map((session) => (
          <Row key={session.sessionId} session={session} list={list} />
        ))}
      </ul>
      {page.nextToken && (
        <button
          className="button older"
          aria-busy={wanted > page.items.length}
          onClick={() => setWanted(page.items.length + 1)}
        >
          Show older
        </button>
      )}
    </>
  );
}

export function Review({ list }: { list: ReviewList }): ReactNode {
  return (
    <div className="review">
      <div className="bar">
        <span className="narrow-only">
          <IconButton icon={ArrowLeft} label="Back to the inbox" onClick={() => openSession(undefined)} />
        </span>
        <h2 className="grow">Review</h2>
        <nav className="segments" aria-label="Conversations to list">
          {REVIEW_LISTS.map((each) => (
            <a key={each} href={linkTo(undefined, each)} aria-current={each === list}>
              {LISTS[each].name}
            </a>
          ))}
        </nav>
      </div>
      <Elsewhere />
      <section
        ref={takeLostFocus}
        aria-label={`${LISTS[list].name} conversations, newest first`}
        tabIndex={0}
      >
        <Rows key={list} list={list} />
      </section>
    </div>
  );
}
