// What resolvers and Lambdas say to each other.

import type { PutSummaryInput } from "./api.js";
import type { Failure } from "./errors.js";
import type { Packed, SummaryItem, TurnBody } from "./items.js";

/** A Lambda's actions, by name. */
export type Actions = Record<string, { input: object; output: unknown }>;

export type LambdaCall<Known extends Actions> = {
  [Name in keyof Known]: { readonly action: Name; readonly input: Known[Name]["input"] };
}[keyof Known];

/** A refusal comes back as data, since Lambda would log a thrown one and AppSync would retype it. */
export interface LambdaReply<Output> {
  readonly output?: Output;
  readonly failure?: Failure;
}

export type GzipActions = {
  pack: { input: { body: TurnBody }; output: Packed };
  /** Gives the attributes that each entry replaced, and none for an empty entry. */
  unpack: { input: { packed: string[] }; output: object[] };
};

/** Summaries come back unpacked. */
export type SummaryActions = {
  /** Follows an append. `due` moves the summary on, and `lateTurnId` may lie behind it. */
  roll: { input: { sessionId: string; due: boolean; lateTurnId?: string }; output: null };
  /** Gives the newest summary, or null if the session is too short to have one. */
  summarize: { input: { sessionId: string }; output: SummaryItem | null };
  put: { input: PutSummaryInput; output: SummaryItem };
};
