import { followAsCustomer } from "./customer.js";
import { exchangeOverGraphql } from "./exchange.js";
import { handOff, loadAfterAppend, saveSeveral, subscribe } from "./live.js";
import type { Probe } from "./probe.js";
import { attach, converse, erase, page, recall, rewind, summarize } from "./storage.js";

export interface CheckStep {
  readonly name: string;
  readonly seconds: number;
  /** The message to show if the step runs out of time. */
  readonly late: string;
  /** Throws if what it sees is wrong. Gives a reason if it was skipped. */
  run(probe: Probe): Promise<string | undefined> | Promise<void>;
}

const NO_ANSWER = "The API did not answer";

/** In order. Every step needs the first one's conversation, and nothing from any other. */
export const STEPS: readonly CheckStep[] = [
  { name: "conversation", seconds: 60, late: NO_ANSWER, run: converse },
  { name: "paging", seconds: 60, late: NO_ANSWER, run: page },
  { name: "recall", seconds: 60, late: "The recall function did not answer", run: recall },
  { name: "subscription", seconds: 60, late: "No event came over the WebSocket", run: subscribe },
  { name: "append-and-load", seconds: 60, late: NO_ANSWER, run: loadAfterAppend },
  { name: "multi-turn-save", seconds: 60, late: "Not every turn came over the WebSocket", run: saveSeveral },
  { name: "exchange", seconds: 60, late: "The exchange function did not answer", run: exchangeOverGraphql },
  { name: "summary", seconds: 60, late: "The summaries function did not answer", run: summarize },
  { name: "handoff", seconds: 60, late: NO_ANSWER, run: handOff },
  { name: "customer", seconds: 90, late: "No signal came from the table's stream", run: followAsCustomer },
  { name: "attachment", seconds: 60, late: "The bucket or its function did not answer", run: attach },
  { name: "rewind", seconds: 60, late: "The privacy function did not answer", run: rewind },
  { name: "erasure", seconds: 600, late: "The sweep did not complete the erasure", run: erase },
];
