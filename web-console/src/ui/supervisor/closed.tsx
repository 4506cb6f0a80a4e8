import { ArrowLeft } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import type { Handoff } from "../../../../model/api.js";
import { MAX_PAGE_SIZE } from "../../../../model/limits.js";
import { listHandoffs } from "../../api/handoffs.js";
import { linkTo, openSession } from "../../state/route.js";
import { Elsewhere } from "../conversation/elsewhere.js";
import { momentOf, spanOf } from "../format.js";
import { customerName } from "../ids.js";
import { OutcomeTag } from "../outcomes.js";
import { IconButton, Loading, Problem } from "../parts.js";
import { useReading } from "../use-reading.js";
import { Figures } from "./figures.js";

const NONE = "–";

const durationOf = (seconds: number | null): string => (seconds === null ? NONE : spanOf(seconds * 1000));

const COLUMNS: Record<string, (handoff: Handoff) => ReactNode> = {
  Customer: (handoff) => <a href={linkTo(handoff.sessionId)}>{customerName(handoff)}</a>,
  Outcome: ({ outcome }) => <OutcomeTag outcome={outcome} />,
  Agent: ({ agentName }) => agentName ?? NONE,
  Waited: ({ waitSeconds }) => durationOf(waitSeconds),
  Handled: ({ handlingSeconds }) => durationOf(handlingSeconds),
  Closed: ({ closedAt }) => (closedAt ? <time dateTime={closedAt}>{momentOf(closedAt)}</time> : NONE),
};

function Table({ handoffs }: { handoffs: readonly Handoff[] }): ReactNode {
  if (handoffs.length === 0) return <p className="muted">No live session has a closed handoff.</p>;
  return (
    <table aria-label="Closed handoffs, newest first">
      <thead>
        <tr>
          {Object.keys(COLUMNS).map((name) => (
            <th key={name} scope="col">
              {name}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {handoffs.map((handoff) => (
          <tr key={handoff.sessionId}>
            {Object.entries(COLUMNS).map(([name, cellOf]) => (
              <td key={name} data-column={name}>
                {cellOf(handoff)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function ClosedHandoffs(): ReactNode {
  const [wanted, setWanted] = useState(MAX_PAGE_SIZE);
  const {
    value: page,
    error,
    reread,
  } = useReading(useCallback(() => listHandoffs("CLOSED", wanted), [wanted]));
  return (
    <div className="closed">
      <div className="bar">
        <span className="narrow-only">
          <IconButton icon={ArrowLeft} label="Back to the inbox" onClick={() => openSession(undefined)} />
        </span>
        <h2>Closed handoffs</h2>
      </div>
      <Elsewhere />
      <section className="stack" aria-label="Figures and closed handoffs" tabIndex={0}>
        <Figures />
        <Problem message={error} onRetry={reread} />
        {page ? <Table handoffs={page.items} /> : !error && <Loading label="Loading the closed handoffs…" />}
        {page?.nextToken && (
          <button className="button older" onClick={() => setWanted(page.items.length + MAX_PAGE_SIZE)}>
            Show older
          </button>
        )}
      </section>
    </div>
  );
}
