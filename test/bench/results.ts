export const OURS = "manga-memory";
export const FLOOR = "Floor";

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

export interface Figures {
  readonly cost: Cost[];
  readonly faults: Faults[];
  readonly latency: Latency[];
  readonly overhead: Record<"embedded" | "separate", Overhead>;
  readonly startup: Record<"start" | "synth" | "clientImport" | "sdkImport", number>;
}

export interface Results extends Figures {
  /** The machine on which each part last ran. */
  readonly machines: Record<keyof Figures, string>;
}
