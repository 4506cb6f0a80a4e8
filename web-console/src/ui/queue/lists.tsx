import { useEffect, type ReactNode } from "react";
import type { Handoff } from "../../../../model/api.js";
import { useDesk, useStore } from "../hooks.js";
import { Loading, Problem } from "../parts.js";
import { QueueRow } from "./row.js";

interface ListProps {
  readonly title: string;
  readonly handoffs: readonly Handoff[];
  readonly count?: string;
  /** Without this, an empty list is left out. */
  readonly whenEmpty?: string;
}

function List({ title, handoffs, count = String(handoffs.length), whenEmpty }: ListProps): ReactNode {
  if (handoffs.length === 0 && !whenEmpty) return null;
  return (
    <section aria-label={title}>
      <h2 className="eyebrow">
        {title} <span className="count">{count}</span>
      </h2>
      {handoffs.length === 0 && <p className="list-empty">{whenEmpty}</p>}
      <ul>
        {handoffs.map((handoff) => (
          <QueueRow key={handoff.sessionId} handoff={handoff} />
        ))}
      </ul>
    </section>
  );
}

export function QueueLists(): ReactNode {
  const desk = useDesk();
  const { handoffs, hasMoreWaiting, error } = useStore(desk.queue);
  const { attention } = useStore(desk);
  const transfers = attention.filter(({ transferredBy }) => transferredBy).length;
  const unread = attention.reduce((sum, { unreadCount }) => sum + unreadCount, 0);
  const waiting = handoffs?.filter(({ status }) => status === "WAITING") ?? [];
  const claimed = handoffs?.filter(({ status }) => status === "CLAIMED") ?? [];
  const waitingCount = `${waiting.length}${hasMoreWaiting ? "+" : ""}`;

  const counts = [
    transfers > 0 && `${transfers} transferred to you`,
    waiting.length > 0 && `${waitingCount} waiting`,
    unread > 0 && `${unread} unread`,
  ];
  const news = counts.filter(Boolean).join(", ");
  useEffect(() => {
    document.title = news ? `(${news}) Agent console` : "Agent console";
  }, [news]);

  return (
    <nav className="lists" aria-label="Conversations">
      <p className="unseen" role="status">
        {news}
      </p>
      <Problem message={error?.message} onRetry={() => desk.refresh()} />
      {!handoffs && !error && <Loading label="Loading the queue…" />}
      {handoffs && (
        <>
          <List title="Mine" handoffs={desk.held} whenEmpty="Conversations that you claim stay here." />
          <List title="Waiting" handoffs={waiting} count={waitingCount} whenEmpty="Nobody is waiting." />
          <List title="With others" handoffs={claimed.filter((handoff) => !desk.holds(handoff))} />
        </>
      )}
    </nav>
  );
}
