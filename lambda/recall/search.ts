import type { TurnItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import { unpackItem } from "../shared/gzip.js";
import { wordsFor } from "./files.js";
import { hitsIn, parseQuery, type Query } from "./query.js";
import { quoteOf, textIn } from "./quote.js";
import { scoresOf, type Scorable } from "./rank.js";

/**
 * One turn may take a third of the budget, within these bounds. The upper one limits the search's
 * memory.
 */
const QUOTE_TOKENS = { least: 200, most: 1000 };

/** A shorter cut of a turn would say too little. */
const MIN_CUT_TOKENS = 20;

interface Candidate extends Scorable {
  readonly turn: TurnItem;
}

export interface Found {
  /** Oldest first. */
  readonly turns: TurnItem[];
  /** Those that hold a word of the query, best first. */
  readonly matchIds: string[];
}

/** One query over turns as they stream by. It builds no index, and counts only the query's own terms. */
export class Search {
  private readonly query: Query;
  private readonly quoteTokens: number;
  private readonly candidates: Candidate[] = [];

  constructor(
    text: string,
    private readonly maxTokens: number,
  ) {
    this.query = parseQuery(text);
    const share = Math.max(QUOTE_TOKENS.least, Math.floor(maxTokens / 3));
    this.quoteTokens = Math.min(share, QUOTE_TOKENS.most, maxTokens);
  }

  /** Reads turns until the time `until`. Gives whether that was all of them. */
  async read(newestFirst: AsyncIterable<TurnItem>, until: number): Promise<boolean> {
    for await (const turn of newestFirst) {
      if (Date.now() > until) return false;
      this.add(turn);
    }
    return true;
  }

  /** Takes turns newest first, so that of two that score the same, the newer wins. */
  add(stored: TurnItem): void {
    const turn = quoteOf(unpackItem(stored), this.query, this.quoteTokens);
    if (!turn) return;
    const author = turn.author ?? "";
    const isByNamed = hitsIn(author, this.query).counts.size > 0;
    const searched = [author, textIn(turn), ...(turn.attachments ?? []).map(wordsFor)].join("\n");
    this.candidates.push({ turn, isByNamed, ...hitsIn(searched, this.query) });
  }

  /**
   * Cuts a matching turn to the room that is left. Otherwise, in a small budget, a short match such
   * as the question itself would shut out a long answer.
   */
  private fitted({ turn, counts }: Candidate, room: number): TurnItem | undefined {
    if (turn.tokens <= room) return turn;
    const isWorthCutting = counts.size > 0 && room >= Math.max(MIN_CUT_TOKENS, this.maxTokens / 2);
    return isWorthCutting ? quoteOf(turn, this.query, room) : undefined;
  }

  found(): Found {
    const scores = scoresOf(this.candidates, this.query);
    const ranked = this.candidates
      .map((candidate, at) => ({ ...candidate, score: scores[at] ?? 0 }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);

    const kept: Candidate[] = [];
    let room = this.maxTokens;
    for (const candidate of ranked) {
      const turn = this.fitted(candidate, room);
      if (!turn) continue;
      room -= turn.tokens;
      kept.push({ ...candidate, turn });
    }
    return {
      turns: kept.map(({ turn }) => turn).sort((a, b) => (a.sk < b.sk ? -1 : 1)),
      matchIds: kept.filter(({ counts }) => counts.size > 0).map(({ turn }) => turnIdOf(turn)),
    };
  }
}
