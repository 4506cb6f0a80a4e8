import { companionsOf, type Statement } from "./corrections.js";
import { jointBefore, render } from "./format.js";

/** How much more the newest passage is worth than the oldest, so that a full summary still takes in news. */
const RECENCY_BONUS = 0.05;

/** Counted against every passage, so that one full statement beats several scraps. */
const OVERHEAD_BYTES = 25;

interface Candidate {
  readonly statement: Statement;
  readonly position: number;
  readonly recency: number;
  /** With a label of its own, which it may turn out to share. */
  readonly bytes: number;
  companions: Candidate[];
}

function sizeOf(statements: readonly Statement[]): number {
  return Buffer.byteLength(render(statements));
}

function inOrder(candidates: Iterable<Candidate>): Statement[] {
  return [...candidates].sort((a, b) => a.position - b.position).map(({ statement }) => statement);
}

/** Greedily keeps what tells the most that is new per byte, each passage with its corrections or not at all. */
export function select(statements: readonly Statement[], budget: number): Statement[] {
  const candidates = statements.map((statement, position): Candidate => ({
    statement,
    position,
    recency: 1 + (RECENCY_BONUS * position) / statements.length,
    bytes: Buffer.byteLength(jointBefore(statement, undefined) + statement.text),
    companions: [],
  }));
  const links = companionsOf(statements);
  for (const candidate of candidates) {
    candidate.companions = (links[candidate.position] ?? []).flatMap((at) => candidates[at] ?? []);
  }

  const kept = new Set<Candidate>();
  const told = new Map<string, number>();
  const open = new Set(candidates);

  const groupOf = (candidate: Candidate): Set<Candidate> => {
    const group = new Set([candidate]);
    for (const member of group) for (const next of member.companions) if (!kept.has(next)) group.add(next);
    return group;
  };
  const densityOf = (group: Set<Candidate>): number => {
    let news = 0;
    let bytes = 0;
    for (const member of group) {
      bytes += member.bytes;
      for (const [term, weight] of member.statement.terms) {
        news += Math.max(0, weight - (told.get(term) ?? 0)) * member.recency;
      }
    }
    return news / (bytes + OVERHEAD_BYTES);
  };

  while (open.size > 0) {
    let best: { candidate: Candidate; group: Set<Candidate>; density: number } | undefined;
    for (const candidate of open) {
      const group = groupOf(candidate);
      const density = densityOf(group);
      if (density === 0) open.delete(candidate);
      else if (density > (best?.density ?? 0)) best = { candidate, group, density };
    }
    if (!best) break;
    open.delete(best.candidate);
    if (sizeOf(inOrder([...kept, ...best.group])) > budget) continue;
    for (const member of best.group) {
      kept.add(member);
      open.delete(member);
      for (const [term, weight] of member.statement.terms)
        told.set(term, Math.max(weight, told.get(term) ?? 0));
    }
  }
  return inOrder(kept);
}
