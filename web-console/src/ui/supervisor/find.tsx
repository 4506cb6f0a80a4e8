import { ChevronRight } from "lucide-react";
import { use, useState, type ReactNode } from "react";
import type { Erasure, SessionRef } from "../../../../model/api.js";
import { endingOf, toApiError } from "../../api/errors.js";
import { customerErasures, customerSessions } from "../../api/privacy.js";
import { sessionSource } from "../../api/sessions.js";
import { linkTo } from "../../state/route.js";
import { Dialog } from "../dialog.js";
import { counted, momentOf } from "../format.js";
import { useAction } from "../hooks.js";
import { Problem } from "../parts.js";
import { ErasureStatus } from "./erase.js";
import { EraseContext, PrivacyActions } from "./privacy-actions.js";

interface Found {
  readonly id: string;
  /** False when the id turned out to be a session's. */
  readonly isCustomer: boolean;
  readonly sessions: readonly SessionRef[];
  readonly nextToken: string | null;
  readonly erasures: readonly Erasure[];
}

/** A guest has no customer id, so a session's id works too. */
async function find(id: string): Promise<Found> {
  const [{ items, nextToken }, erasures] = await Promise.all([
    customerSessions(id, null),
    customerErasures(id),
  ]);
  const found = { id, isCustomer: true, sessions: items, nextToken, erasures };
  if (items.length > 0 || nextToken) return found;
  try {
    return { ...found, isCustomer: false, sessions: [(await sessionSource(id).overview()).session] };
  } catch (error) {
    if (endingOf(toApiError(error))) return found;
    throw error;
  }
}

async function withMore(found: Found): Promise<Found> {
  const { items, nextToken } = await customerSessions(found.id, found.nextToken);
  return { ...found, sessions: [...found.sessions, ...items], nextToken };
}

export function FindDialog({ onClose }: { onClose: () => void }): ReactNode {
  const askToErase = use(EraseContext);
  const { run, isBusy, error } = useAction();
  const [id, setId] = useState("");
  const [found, setFound] = useState<Found>();

  return (
    <Dialog title="Find a customer" onClose={onClose}>
      <div className="stack">
        <form
          className="buttons search"
          onSubmit={(event) => {
            event.preventDefault();
            setFound(undefined);
            run(() => find(id.trim()).then(setFound));
          }}
        >
          <label className="field grow">
            Customer id or session id
            <input value={id} required spellCheck={false} onChange={({ target }) => setId(target.value)} />
          </label>
          <button className="button primary" aria-busy={isBusy}>
            Find
          </button>
        </form>
        <Problem message={error} />
        {found?.sessions.length === 0 && (
          <p className="muted" role="status">
            No live session has that id. Ids must match exactly. An export or an erasure also covers sessions
            that have expired and are not yet deleted.
          </p>
        )}
        {found?.sessions.map(({ sessionId, turnCount, updatedAt }) => (
          <a key={sessionId} className="result" href={linkTo(sessionId)} onClick={onClose}>
            <span className="grow">
              <strong>
                {counted(turnCount, "turn")}, last active {momentOf(updatedAt)}
              </strong>
              <code className="clip muted">{sessionId}</code>
            </span>
            <ChevronRight />
          </a>
        ))}
        {found?.nextToken && (
          <button className="button" onClick={() => run(() => withMore(found).then(setFound))}>
            More sessions
          </button>
        )}
        {found?.erasures.map((erasure) => (
          <ErasureStatus key={erasure.erasureId} started={erasure} />
        ))}
        {found?.isCustomer && (
          <EraseContext
            value={(subject) => {
              onClose();
              askToErase(subject);
            }}
          >
            <PrivacyActions subject={{ kind: "customer", id: found.id }} />
          </EraseContext>
        )}
      </div>
    </Dialog>
  );
}
