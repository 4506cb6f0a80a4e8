import type { ReactNode } from "react";
import { availableAgents } from "../../api/team.js";
import { useDesk, useStore } from "../hooks.js";
import { Since } from "../time.js";
import { useReading } from "../use-reading.js";

const UNKNOWN = "–";

/** The desk as it is now. A plus marks a figure that leaves out the waiting customers who are not listed. */
export function Figures(): ReactNode {
  const { handoffs, hasMoreWaiting } = useStore(useDesk().queue);
  const { value: agents } = useReading(availableAgents);
  const waiting = handoffs?.filter(({ status }) => status === "WAITING");
  const [oldest] = waiting?.flatMap(({ requestedAt }) => requestedAt ?? []).sort() ?? [];
  const more = hasMoreWaiting ? "+" : "";
  const figures = {
    "Waiting now": waiting ? `${waiting.length}${more}` : UNKNOWN,
    "Longest wait": oldest ? (
      <>
        <Since time={oldest} />
        {more}
      </>
    ) : (
      UNKNOWN
    ),
    "Agents online": agents?.length ?? UNKNOWN,
  };
  return <FigureList className="figures" figures={figures} />;
}

export function FigureList({
  className,
  figures,
}: {
  className: string;
  figures: Record<string, ReactNode>;
}): ReactNode {
  return (
    <dl className={className}>
      {Object.entries(figures).map(([name, value]) => (
        <div key={name}>
          <dt className="muted small">{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}
