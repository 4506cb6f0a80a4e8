import type { ReactNode } from "react";
import type { Handoff, HandoffOutcome } from "../../../../model/api.js";
import { type AgentTotals, countsByHour, type Totals, totalsByAgent, totalsOf } from "../../state/totals.js";
import { counted, spanOf } from "../format.js";
import { OUTCOMES } from "../outcomes.js";
import { FigureList } from "./figures.js";
import { type Columns, Table } from "./table.js";

export const NONE = "–";

const HOUR = new Intl.DateTimeFormat(undefined, { hour: "numeric" });
const HOURS_BETWEEN_LABELS = 6;

export const durationOf = (seconds: number | null): string =>
  seconds === null ? NONE : spanOf(seconds * 1000);

function MeanRating({ rating, rated }: Totals): ReactNode {
  if (rating === null) return NONE;
  return (
    <>
      {rating.toFixed(1)} <span className="muted small">from {counted(rated, "rating")}</span>
    </>
  );
}

function Outcomes({ outcomes }: Totals): ReactNode {
  return (
    <ul className="outcomes">
      {(Object.keys(OUTCOMES) as HandoffOutcome[])
        .filter((outcome) => outcomes[outcome])
        .map((outcome) => (
          <li key={outcome} className={`tag ${OUTCOMES[outcome].colour}`}>
            {OUTCOMES[outcome].label} {outcomes[outcome]?.toLocaleString()}
          </li>
        ))}
    </ul>
  );
}

const FIGURES: Columns<Totals> = {
  Handoffs: ({ count }) => count.toLocaleString(),
  "Median wait": ({ wait }) => durationOf(wait),
  "Median handling": ({ handling }) => durationOf(handling),
  "Mean rating": (totals) => <MeanRating {...totals} />,
};

const BY_AGENT: Columns<AgentTotals> = {
  Person: ({ agentId, agentName }) => agentName ?? agentId ?? <span className="muted">No agent</span>,
  ...FIGURES,
  Outcomes: (totals) => <Outcomes {...totals} />,
};

function HourChart({ counts }: { counts: readonly number[] }): ReactNode {
  const most = Math.max(...counts, 1);
  const hours = counts.map((count, hour) => ({ count, name: HOUR.format(new Date(2000, 0, 1, hour)) }));
  const spoken = hours.filter(({ count }) => count > 0).map(({ name, count }) => `${name}: ${count}`);
  return (
    <figure className="by-hour">
      <figcaption className="muted small">
        Closed by hour of the day. The busiest has {most.toLocaleString()}.
      </figcaption>
      <div role="img" aria-label={spoken.join(", ")}>
        {hours.map(({ name, count }, hour) => (
          <div key={name} title={`${name}: ${counted(count, "handoff")}`}>
            <div style={{ height: `${(count / most) * 100}%` }} data-empty={count === 0} />
            {hour % HOURS_BETWEEN_LABELS === 0 && <span className="muted small">{name}</span>}
          </div>
        ))}
      </div>
    </figure>
  );
}

export function PeriodTotals({ handoffs }: { handoffs: readonly Handoff[] }): ReactNode {
  const totals = totalsOf(handoffs);
  const figures = Object.entries(FIGURES).map(([name, valueOf]) => [name, valueOf(totals)] as const);
  return (
    <>
      <FigureList className="totals" figures={Object.fromEntries(figures)} />
      <Outcomes {...totals} />
      <HourChart counts={countsByHour(handoffs)} />
      <h3 className="eyebrow">By who closed it, or held it last</h3>
      <Table
        label="Totals for each agent"
        columns={BY_AGENT}
        rows={totalsByAgent(handoffs)}
        keyOf={({ agentId }) => agentId}
      />
    </>
  );
}
