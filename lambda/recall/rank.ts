// Scores turns by BM25, and by who spoke and what was said around them.

import type { Hits, Query } from "./query.js";

export interface Scorable extends Hits {
  /** Whether the query names the turn's author. */
  readonly isByNamed: boolean;
}

/** BM25's k1 and b. */
const SATURATION = 1.2;
const LENGTH_PENALTY = 0.5;

/**
 * The share of a turn's score that goes to the turns one and two places away, since an answer
 * seldom repeats the words of its question.
 */
const NEIGHBOUR_SHARES = [0.4, 0.3];

const NAMED_AUTHOR_FACTOR = 1.5;

function bm25(turns: readonly Hits[], query: Query): number[] {
  const meanLength = turns.reduce((total, { length }) => total + length, 0) / turns.length;
  const weights = new Map<string, number>();
  for (const [term, weight] of query) {
    const holders = turns.filter(({ counts }) => counts.has(term)).length;
    weights.set(term, weight * Math.log(1 + (turns.length - holders + 0.5) / (holders + 0.5)));
  }
  return turns.map(({ counts, length }) => {
    const damping = SATURATION * (1 - LENGTH_PENALTY + (LENGTH_PENALTY * length) / meanLength);
    let score = 0;
    for (const [term, count] of counts) score += ((weights.get(term) ?? 0) * count) / (count + damping);
    return score;
  });
}

/** `turns` are in the order of the conversation, or in its reverse. */
export function scoresOf(turns: readonly Scorable[], query: Query): number[] {
  const own = bm25(turns, query);
  return turns.map(({ isByNamed }, at) => {
    const borrowed = NEIGHBOUR_SHARES.map(
      (share, gap) => share * Math.max(own[at - gap - 1] ?? 0, own[at + gap + 1] ?? 0),
    );
    return (
      borrowed.reduce((total, score) => total + score, own[at] ?? 0) * (isByNamed ? NAMED_AUTHOR_FACTOR : 1)
    );
  });
}
