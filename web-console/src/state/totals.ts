// What a list of closed handoffs adds up to.

import type { Handoff, HandoffOutcome } from "../../../model/api.js";

export interface Totals {
  readonly count: number;
  readonly outcomes: Partial<Record<HandoffOutcome, number>>;
  /** Medians, in seconds. A handoff that nobody held has no handling time. */
  readonly wait: number | null;
  readonly handling: number | null;
  /** The mean of `rated` ratings. */
  readonly rating: number | null;
  readonly rated: number;
}

export interface AgentTotals extends Totals {
  /** Null for the handoffs that no person held or closed. */
  readonly agentId: string | null;
  readonly agentName: string | null;
}

function medianOf(values: number[]): number | null {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return meanOf(sorted.slice(Math.floor(middle), Math.ceil(middle) + 1));
}

function meanOf(values: number[]): number | null {
  return values.length === 0 ? null : values.reduce((sum, value) => sum + value) / values.length;
}

export function totalsOf(handoffs: readonly Handoff[]): Totals {
  const outcomes: Totals["outcomes"] = {};
  for (const { outcome } of handoffs) if (outcome) outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  const ratings = handoffs.flatMap(({ rating }) => rating ?? []);
  return {
    count: handoffs.length,
    outcomes,
    wait: medianOf(handoffs.flatMap(({ waitSeconds }) => waitSeconds ?? [])),
    handling: medianOf(handoffs.flatMap(({ handlingSeconds }) => handlingSeconds ?? [])),
    rating: meanOf(ratings),
    rated: ratings.length,
  };
}

/** Each handoff counts once: for the person who closed it, or else for the last who held it. The busiest is first. */
export function totalsByAgent(handoffs: readonly Handoff[]): AgentTotals[] {
  const agents = new Map<string | null, { agentName: string | null; own: Handoff[] }>();
  for (const handoff of handoffs) {
    const agentId = handoff.closedById ?? handoff.agentId;
    const agent = agents.get(agentId) ?? { agentName: null, own: [] };
    agent.agentName ??= handoff.closedById ? handoff.closedBy : handoff.agentName;
    agent.own.push(handoff);
    agents.set(agentId, agent);
  }
  return [...agents]
    .map(([agentId, { agentName, own }]) => ({ agentId, agentName, ...totalsOf(own) }))
    .sort((a, b) => Number(!a.agentId) - Number(!b.agentId) || b.count - a.count);
}

/** How many closed in each hour of the viewer's day, from midnight. */
export function countsByHour(handoffs: readonly Handoff[]): number[] {
  const hours = handoffs.flatMap(({ closedAt }) => (closedAt ? new Date(closedAt).getHours() : []));
  return Array.from({ length: 24 }, (_, hour) => hours.filter((each) => each === hour).length);
}
