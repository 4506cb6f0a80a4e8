import { ArrowLeft } from "lucide-react";
import { useCallback, useState, type ReactNode } from "react";
import type { Handoff } from "../../../../model/api.js";
import { MAX_PAGE_SIZE } from "../../../../model/limits.js";
import { listClosed } from "../../api/handoffs.js";
import { linkTo, openSession } from "../../state/route.js";
import { Elsewhere } from "../conversation/elsewhere.js";
import { momentOf, timeOf } from "../format.js";
import { customerName } from "../ids.js";
import { OutcomeTag } from "../outcomes.js";
import { IconButton, Loading, Problem } from "../parts.js";
import { useClock } from "../time.js";
import { useReading, useReadingAt } from "../use-reading.js";
import { Figures } from "./figures.js";
import { Rating } from "./history.js";
import { type Period, PERIODS } from "./periods.js";
import { type Columns, Table } from "./table.js";
import { durationOf, NONE, PeriodTotals } from "./totals.js";

/** A period of many pages is too costly to read at each of the queue's events. */
const RECOUNT_MS = 5 * 60_000;

function People({ agentId, agentName, closedById, closedBy }: Handoff): ReactNode {
  return (
    <>
      {agentName ?? NONE}
      {closedById !== null && closedById !== agentId && (
        <p className="muted small">Closed by {closedBy ?? "a supervisor"}</p>
      )}
    </>
  );
}

const COLUMNS: Columns<Handoff> = {
  Customer: (handoff) => <a href={linkTo(handoff.sessionId)}>{customerName(handoff)}</a>,
  Outcome: ({ outcome }) => <OutcomeTag outcome={outcome} />,
  Agent: (handoff) => <People {...handoff} />,
  Waited: ({ waitSeconds }) => durationOf(waitSeconds),
  Handled: ({ handlingSeconds }) => durationOf(handlingSeconds),
  Rating: (handoff) => (handoff.rating === null ? NONE : <Rating handoff={handoff} />),
  Closed: ({ closedAt }) => (closedAt ? <time dateTime={closedAt}>{momentOf(closedAt)}</time> : NONE),
};

/** The totals of a period that has more handoffs than the list shows. */
function LongPeriodTotals({ period }: { period: Period }): ReactNode {
  const count = useCallback(
    async () => ({ at: new Date().toISOString(), ...(await listClosed(PERIODS[period]())) }),
    [period],
  );
  const round = useClock((now) => Math.floor(now / RECOUNT_MS));
  const { value, error, reread } = useReadingAt(count, round);
  return (
    <>
      <Problem message={error} onRetry={reread} />
      {!value && !error && <Loading label="Counting the period's handoffs…" />}
      {value && (
        <>
          <p className="muted small">
            Counted at {timeOf(value.at)}.{" "}
            <button className="link" onClick={reread}>
              Count again
            </button>
          </p>
          <PeriodTotals handoffs={value.items} />
        </>
      )}
    </>
  );
}

function PeriodView({ period }: { period: Period }): ReactNode {
  const [wanted, setWanted] = useState(MAX_PAGE_SIZE);
  const read = useCallback(() => listClosed(PERIODS[period](), wanted), [period, wanted]);
  const { value: page, error, reread } = useReading(read);
  return (
    <>
      <Problem message={error} onRetry={reread} />
      {!page && !error && <Loading label="Loading the closed handoffs…" />}
      {page?.items.length === 0 && <p className="muted">No live session has a handoff that closed then.</p>}
      {page && page.items.length > 0 && (
        <>
          {page.nextToken ? <LongPeriodTotals period={period} /> : <PeriodTotals handoffs={page.items} />}
          <h3 className="eyebrow">Each handoff</h3>
          <Table
            label="Closed handoffs, newest first"
            columns={COLUMNS}
            rows={page.items}
            keyOf={({ handoffId }) => handoffId}
          />
        </>
      )}
      {page?.nextToken && (
        <button className="button older" onClick={() => setWanted(page.items.length + MAX_PAGE_SIZE)}>
          Show older
        </button>
      )}
    </>
  );
}

export function ClosedHandoffs(): ReactNode {
  const [period, setPeriod] = useState<Period>("Last 24 hours");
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
        <label className="choice period">
          Period
          <select value={period} onChange={({ target }) => setPeriod(target.value as Period)}>
            {Object.keys(PERIODS).map((name) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </label>
        <PeriodView key={period} period={period} />
      </section>
    </div>
  );
}
