import { ChevronRight, SearchX } from "lucide-react";
import { use, useCallback, useState, type ReactNode } from "react";
import type { SessionRef } from "../../../../model/api.js";
import type { Subject } from "../../../../model/erasure.js";
import { firstItems } from "../../api/pages.js";
import { customerSessions } from "../../api/privacy.js";
import { linkTo } from "../../state/route.js";
import { counted, momentOf } from "../format.js";
import { idInGuestName, shownId } from "../ids.js";
import { Problem } from "../parts.js";
import { StatusTag } from "../status.js";
import { useReading } from "../use-reading.js";
import { ErasureStatus } from "./erasure-status.js";
import { EraseContext, PrivacyActions } from "./privacy-actions.js";
import { isKnown, type Found, type Holdings } from "./search.js";

const KINDS = { customer: "Customer", session: "Session" };

function SessionLink({
  session,
  preview,
  onOpen,
}: {
  session: Omit<SessionRef, "preview">;
  preview?: string | null;
  onOpen: () => void;
}): ReactNode {
  return (
    <a className="result" href={linkTo(session.sessionId)} onClick={onOpen}>
      <span className="grow">
        <strong>
          {counted(session.turnCount, "turn")}, last active {momentOf(session.updatedAt)}
        </strong>
        <span className="preview">
          <StatusTag status={session.status} /> <bdi>{preview}</bdi>
        </span>
        <code className="muted">{shownId(session.sessionId)}</code>
      </span>
      <ChevronRight />
    </a>
  );
}

/** The previews are message text, so the list is read again while it is open, and goes without them if that fails. */
function CustomerSessions({ found, onOpen }: ResultsProps): ReactNode {
  const [wanted, setWanted] = useState(1);
  const read = useCallback(
    () => firstItems((token) => customerSessions(found.id, token), wanted),
    [found.id, wanted],
  );
  const { value: { items, nextToken } = found.customer.live, error, reread } = useReading(read);
  return (
    <>
      {items.map((session) => (
        <SessionLink
          key={session.sessionId}
          session={session}
          preview={error === undefined ? session.preview : null}
          onOpen={onOpen}
        />
      ))}
      {nextToken && (
        <button
          className="button"
          aria-busy={wanted > items.length && !error}
          onClick={() => setWanted(items.length + 1)}
        >
          More sessions
        </button>
      )}
      <Problem message={error} onRetry={reread} />
    </>
  );
}

/** An erasure of nothing still leaves a record, which keeps queued turns and old files out. */
function EraseAnyway({ subject }: { subject: Subject }): ReactNode {
  const askToErase = use(EraseContext);
  return (
    <button className="link small anyway" onClick={() => askToErase(subject)}>
      Record an erasure of this {subject.kind} anyway…
    </button>
  );
}

interface SubjectProps {
  readonly subject: Subject;
  readonly holdings: Holdings;
  /** Its live sessions, if it has any. */
  readonly children: ReactNode;
}

function SubjectResult({ subject, holdings, children }: SubjectProps): ReactNode {
  if (!isKnown(holdings)) return null;
  const name = `${KINDS[subject.kind]} ${shownId(subject.id)}`;
  const whyNoneLive = holdings.isStored
    ? "Expired, but not yet deleted. It can still be exported or erased."
    : "Nothing is stored now.";
  return (
    <section className="stack subject" aria-label={name}>
      <h3>
        <span className="muted">{KINDS[subject.kind]}</span> <bdi>{shownId(subject.id)}</bdi>
      </h3>
      {children ?? <p className="muted">{whyNoneLive}</p>}
      {holdings.erasures.map((erasure) => (
        <ErasureStatus key={erasure.erasureId} started={erasure} />
      ))}
      {holdings.isStored ? <PrivacyActions subject={subject} showsId /> : <EraseAnyway subject={subject} />}
    </section>
  );
}

function NothingFound({ id }: { id: string }): ReactNode {
  const isGuestName = idInGuestName(id) !== undefined;
  return (
    <div className="erasure">
      <SearchX />
      <div className="grow">
        <p role="status">
          <strong>
            Nothing was found for “<bdi>{isGuestName ? id : shownId(id)}</bdi>”
          </strong>
        </p>
        <p className="muted small">
          {isGuestName
            ? "A guest's name finds only a session that has not expired. Try the session's id."
            : "Ids must match exactly, capitals and spaces included."}
        </p>
        <EraseAnyway subject={{ kind: "customer", id }} />
      </div>
    </div>
  );
}

interface ResultsProps {
  readonly found: Found;
  /** A session's link was followed. */
  readonly onOpen: () => void;
}

export function Results({ found, onOpen }: ResultsProps): ReactNode {
  const { id, customer, sessions } = found;
  if (!isKnown(customer) && sessions.length === 0) return <NothingFound id={id} />;
  return (
    <>
      <SubjectResult subject={{ kind: "customer", id }} holdings={customer}>
        {customer.live.items.length > 0 ? <CustomerSessions found={found} onOpen={onOpen} /> : undefined}
      </SubjectResult>
      {sessions.length > 1 && (
        <p role="status">That could be any of {sessions.length} sessions. Open one to be sure.</p>
      )}
      {sessions.map((session) => (
        <SubjectResult key={session.id} subject={{ kind: "session", id: session.id }} holdings={session}>
          {session.live && <SessionLink session={session.live} onOpen={onOpen} />}
        </SubjectResult>
      ))}
    </>
  );
}

/** Each only leads to a search of its own, so that nothing is exported or erased under an id that was not asked for. */
export function NearMatches({
  ids,
  onFind,
}: {
  ids: readonly string[];
  onFind: (id: string) => void;
}): ReactNode {
  if (ids.length === 0) return null;
  return (
    <section className="stack subject" aria-label="Other ids">
      <h3>{ids.length === 1 ? "Another id looks" : "Other ids look"} like it</h3>
      <p className="muted small">A different id may be a different person.</p>
      {ids.map((id) => (
        <button key={id} className="result" onClick={() => onFind(id)}>
          <span className="grow">
            Find <bdi>{shownId(id)}</bdi>
          </span>
          <ChevronRight />
        </button>
      ))}
    </section>
  );
}
