import { correctionsOf } from "./corrections.js";
import { jointBefore, render } from "./format.js";
import { restatementsOf } from "./restatements.js";
import type { Statement } from "./statement.js";

/** How much more the newest passage is worth than the oldest, so that a full summary still takes in news. */
const RECENCY_BONUS = 0.05;

/**
 * Counted against every passage, so that one full statement beats several scraps. In characters, since
 * those of Japanese take three bytes, and a fixed number of bytes would let its lone nouns win.
 */
const OVERHEAD_CHARACTERS = 12;

interface Candidate {
  readonly statement: Statement;
  readonly position: number;
  readonly textBytes: number;
  /**
   * In bytes, with the overhead and a speaker's label, although it may end up sharing its
   * neighbour's label.
   */
  readonly cost: number;
  readonly recency: number;
  /** The weight of its terms that no kept passage has yet. */
  news: number;
  /**
   * What must be kept together: this passage, those that may correct or replace it, and in turn
   * theirs. Passages that are already kept are left out.
   */
  group: Candidate[];
}

function sum(group: readonly Candidate[], measure: "news" | "cost" | "textBytes"): number {
  return group.reduce((total, member) => total + member[measure], 0);
}

function newsIn({ statement, recency }: Candidate, told: ReadonlyMap<string, number>): number {
  let news = 0;
  for (const [term, weight] of statement.terms) news += Math.max(0, weight - (told.get(term) ?? 0));
  return news * recency;
}

function candidatesFrom(statements: readonly Statement[]): Candidate[] {
  const candidates = statements.map((statement, position): Candidate => {
    const textBytes = Buffer.byteLength(statement.text);
    const overhead = (OVERHEAD_CHARACTERS * textBytes) / statement.text.length;
    const cost = textBytes + jointBefore(statement, undefined).length + overhead;
    const recency = 1 + (RECENCY_BONUS * position) / statements.length;
    return { statement, position, textBytes, cost, recency, news: 0, group: [] };
  });
  const restatements = restatementsOf(statements);
  const companions = correctionsOf(statements).map((later, at) => later.concat(restatements[at] ?? []));
  // Backwards: a passage's corrections come after it, so their groups are complete by the time that
  // it needs them.
  for (const candidate of candidates.toReversed()) {
    const group = new Set([candidate]);
    for (const at of companions[candidate.position] ?? []) {
      const companion = candidates[at];
      if (companion && !group.has(companion)) for (const member of companion.group) group.add(member);
    }
    candidate.group = [...group];
    candidate.news = newsIn(candidate, new Map());
  }
  return candidates;
}

function inOrder(candidates: readonly Candidate[]): Statement[] {
  return candidates.toSorted((a, b) => a.position - b.position).map(({ statement }) => statement);
}

function takeDensest(open: Set<Candidate>, room: number): Candidate | undefined {
  let densest: Candidate | undefined;
  let highest = 0;
  for (const candidate of open) {
    const { group } = candidate;
    const density = sum(group, "news") / sum(group, "cost");
    if (density === 0 || sum(group, "textBytes") > room) open.delete(candidate);
    else if (density > highest) [densest, highest] = [candidate, density];
  }
  if (densest) open.delete(densest);
  return densest;
}

/**
 * Greedily keeps the passages with the most new information per byte. Each is kept with its whole
 * group or not at all.
 */
export function select(statements: readonly Statement[], budget: number): Statement[] {
  const candidates = candidatesFrom(statements);
  const open = new Set(candidates);
  const told = new Map<string, number>();
  const kept: Candidate[] = [];
  let room = budget;

  for (let next = takeDensest(open, room); next; next = takeDensest(open, room)) {
    const { group } = next;
    const size = Buffer.byteLength(render(inOrder([...kept, ...group])));
    if (size > budget) continue;
    room = budget - size;
    kept.push(...group);

    for (const member of group) {
      open.delete(member);
      for (const [term, weight] of member.statement.terms)
        told.set(term, Math.max(weight, told.get(term) ?? 0));
    }
    for (const candidate of open) {
      candidate.news = newsIn(candidate, told);
      if (candidate.group.length > 1)
        candidate.group = candidate.group.filter((other) => !group.includes(other));
    }
  }
  return inOrder(kept);
}
