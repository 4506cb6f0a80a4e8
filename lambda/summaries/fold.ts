import type { MetaItem, SummaryItem } from "../../model/items.js";
import { unpackItem } from "../shared/gzip.js";
import { asSaid } from "../shared/said.js";
import { turnsBetween } from "../shared/turns.js";
import { including, NO_COVERAGE } from "./coverage.js";
import { Excerpts } from "./excerpts/excerpts.js";
import { Narrator } from "./narrator.js";
import type { Coverage, Draft } from "./store.js";

export interface FoldPlan {
  readonly base?: SummaryItem;
  /** Read every turn again, and keep from `base` only the text that a caller or a model wrote. */
  readonly rebuild?: boolean;
  readonly through: string;
  /** When to stop reading. The draft then covers the turns read so far. */
  readonly readUntil: number;
}

/** Folds turns into a summary as they stream by. */
export async function fold(meta: MetaItem, { base, rebuild, through, readUntil }: FoldPlan): Promise<Draft> {
  const excerpts = Excerpts.resume(base);
  if (rebuild) excerpts.forgetTurns();
  const narrator = new Narrator(base?.text);

  let coverage: Coverage = base && !rebuild ? base : NO_COVERAGE;
  for await (const stored of turnsBetween(meta, coverage.through_turn_id, through)) {
    const turn = unpackItem(stored);
    coverage = including(turn, coverage);
    const said = asSaid(turn);
    if (said) {
      excerpts.add(said);
      narrator.add(said);
    }
    if (Date.now() > readUntil) break;
  }

  const { through_turn_id, turn_count, covered_bytes } = coverage;
  const excerpted = excerpts.toText(covered_bytes);
  const narrative = Date.now() > readUntil ? undefined : await narrator.narrate(excerpted);
  return {
    through_turn_id,
    turn_count,
    covered_bytes,
    text: narrative ?? excerpted,
    source: narrative === undefined ? "excerpts" : "model",
    basis: base?.basis ?? "",
    shortfall: base?.shortfall ?? 0,
  };
}
