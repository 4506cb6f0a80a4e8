import type { SummaryItem } from "../../../model/items.js";
import { excerptBudget, MAX_SUMMARY_BYTES, MIN_SUMMARY_BYTES } from "../../../model/summary.js";
import { parse, render } from "./format.js";
import { passagesIn, passagesOf, type Message, type Passage } from "./passages.js";
import { select } from "./select.js";
import { shorten } from "./shorten.js";
import { toStatement, type Statement } from "./statement.js";

/**
 * A narrative is a summary that a caller or a model wrote. This limit leaves the smallest excerpt
 * budget for the turns after it.
 */
const MAX_NARRATIVE_BYTES = MAX_SUMMARY_BYTES - MIN_SUMMARY_BYTES;

/**
 * `select` takes more than linear time, so a long conversation is thinned after every this many
 * passages.
 */
const PASSAGES_PER_ROUND = 100;

/** A summary that needs no model: the passages that tell the most, by speaker. */
export class Excerpts {
  private statements: Statement[] = [];
  private added = 0;

  static resume(summary: Pick<SummaryItem, "source" | "text"> | undefined): Excerpts {
    const excerpts = new Excerpts();
    const text = summary?.text ?? "";
    if (summary?.source === "excerpts") {
      excerpts.statements = parse(text).map(toStatement);
    } else {
      excerpts.addPassages(passagesIn("Summary", text));
      const isLong = Buffer.byteLength(render(excerpts.statements)) > MAX_NARRATIVE_BYTES;
      if (isLong) excerpts.thin(MAX_NARRATIVE_BYTES);
    }
    return excerpts;
  }

  add(message: Message): void {
    this.addPassages(passagesOf(message));
  }

  /** Keeps only what a caller or a model wrote. */
  forgetTurns(): void {
    this.statements = this.narrative();
  }

  toText(coveredBytes: number): string {
    const narrative = this.narrative();
    const narrativeBytes = narrative.length > 0 ? Buffer.byteLength(render(narrative)) : 0;
    this.thin(Math.min(MAX_SUMMARY_BYTES, narrativeBytes + excerptBudget(coveredBytes)));
    return render(this.statements);
  }

  private narrative(): Statement[] {
    return this.statements.filter(({ speaker }) => speaker === "Summary");
  }

  private addPassages(passages: Passage[]): void {
    for (const passage of passages) {
      this.statements.push(toStatement(passage));
      if (++this.added >= PASSAGES_PER_ROUND) this.thin(MAX_SUMMARY_BYTES);
    }
  }

  private thin(budget: number): void {
    const telling = this.statements.filter(({ terms }) => terms.size > 0);
    const isTight = Buffer.byteLength(render(telling)) > budget;
    const statements = isTight ? this.statements.flatMap(shorten) : this.statements;
    this.statements = select(statements, budget);
    this.added = 0;
  }
}
