export const OURS = "manga-memory";
export const FLOOR = "Floor";
export const DEFAULT = "Ours, default";
export const SLIDING = "Ours, sliding";
export const WHOLE = "Whole history";
/** A length at which a prompt has to lean on its summary. */
export const LONG_TURNS = 300;

/** What AWS would meter. */
export interface Usage {
  readonly writeUnits: number;
  readonly readUnits: number;
  readonly dynamodbCalls: number;
  readonly appSyncRequests: number;
}

interface Cell {
  readonly store: string;
  readonly turns: number;
}

export interface Cost extends Cell {
  readonly append: Usage;
  readonly load: Usage;
  readonly exchange: Usage;
  /** One run of the summariser, and the turns from one run to the next. */
  readonly summary?: Usage & { readonly everyTurns: number };
}

/** History tokens billed, in all of the calls together. */
export interface Tokens {
  readonly modelCalls: number;
  readonly uncached: number;
  readonly cached: number;
  /** In real conditions, the system prompt included: with the whole prompt marked, and with the system prompt alone. */
  readonly realCached: number;
  readonly realSystemCached: number;
}

/** Totals for one sample of conversations, in one store. */
export interface Replay extends Tokens, Usage {
  readonly sample: string;
  readonly store: string;
  /** Those whose tokens were counted. */
  readonly exchanges: number;
  /** Those whose units and summaries were. */
  readonly meteredExchanges: number;
  readonly summaries: number;
  readonly facts: number;
  /** In each conversation's last prompt. */
  readonly factsShown: number;
}

export interface Kept {
  readonly kept: number;
  readonly facts: number;
}

export interface FactRecall {
  readonly sample: string;
  readonly short: Kept;
  readonly long: Kept;
}

export interface Faults {
  readonly store: string;
  readonly appended: number;
  readonly failedAt?: number;
  readonly stored: number;
  readonly newestLoaded: number;
  /** Missing if the store has no way to delete. */
  readonly leftByDelete?: number;
  readonly copiesAfterLostReply: number;
  readonly concurrent: { readonly sent: number; readonly kept: number };
}

/** Times are medians, in milliseconds. */
export interface Latency extends Cell {
  readonly append: number;
  readonly load: number;
}

export type Overhead = Record<"append" | "bareAppend" | "load" | "bareLoad" | "delivery", number>;

/** What a connected page adds to each exchange, and the median milliseconds from an agent's reply to its store. */
export interface CustomerSide {
  readonly added: Usage;
  readonly signals: number;
  readonly replyToStore: number;
}

export type Way = "client" | "graphql";

/** Totals for so many `exchanges`. */
export interface WayCost extends Usage {
  readonly exchanges: number;
  readonly summaries: number;
  /** Of the function behind `beginExchange` and `saveReply`. */
  readonly exchangeCalls: number;
}

export interface OverGraphql {
  readonly costs: Record<Way, WayCost>;
  readonly milliseconds: Record<Way, number>;
}

export interface Figures {
  readonly prompts: Replay[];
  readonly facts: FactRecall[];
  readonly cost: Cost[];
  readonly faults: Faults[];
  readonly latency: Latency[];
  readonly overhead: Record<"embedded" | "separate", Overhead>;
  readonly startup: Record<"start" | "synth" | "clientImport" | "sdkImport", number>;
  readonly customer: CustomerSide;
  readonly graphql: OverGraphql;
}

export interface Results extends Figures {
  /** For each part that measures time, the code and the machine on which it last ran. */
  readonly timedOn: Record<"latency" | "overhead" | "startup" | "customer" | "graphql", string>;
}
