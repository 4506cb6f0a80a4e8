// The opaque string `exchange`, which holds all that one call must tell the next, so that any
// instance can serve the next. It is not signed, since whoever can send one may write to its
// session anyway.

import { gunzipSync, gzipSync } from "node:zlib";
import { MemoryError } from "../../client/errors.js";
import { type ExchangeState, STATE_VERSION } from "../../client/exchange/state.js";
import { isRecord, parseObject } from "../../client/json.js";
import type { Download } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import type { PromptRequest } from "./prompt.js";

/** The message is stored, and its files are on their way. */
export interface Uploading {
  readonly begunAt?: string | null;
  /** How often the caller has been asked to upload them. */
  readonly rounds: number;
}

export interface Open {
  readonly state: ExchangeState;
  readonly request: PromptRequest;
  /** For each file that the last prompt wanted, by `keyOf`: whether its bytes were there. */
  readonly seen: Readonly<Record<string, boolean>>;
  /** The last prompt's URLs, which still work when the table is down. */
  readonly downloads: readonly Download[];
}

interface Stages {
  readonly uploading: Uploading;
  readonly open: Open;
}

const PREFIX = `mmx${STATE_VERSION}.`;
const MAX_JSON_BYTES = 32_000_000;

/** Gzip makes it smaller, and its checksum shows damage. */
export function tokenOf(stage: Partial<Stages>): string {
  return PREFIX + gzipSync(JSON.stringify(stage)).toString("base64url");
}

function jsonIn(token: string): string {
  try {
    const packed = Buffer.from(token.slice(PREFIX.length), "base64url");
    return token.startsWith(PREFIX) ? gunzipSync(packed, { maxOutputLength: MAX_JSON_BYTES }).toString() : "";
  } catch {
    return "";
  }
}

export function readToken<Stage extends keyof Stages>(token: string, stage: Stage): Stages[Stage] {
  const stages = parseObject(jsonIn(token));
  if (isRecord(stages?.[stage])) return stages[stage] as unknown as Stages[Stage];
  const misplaced =
    stage === "open"
      ? "still waits for its uploads. Make them, and give it to beginExchange"
      : "has no uploads left. Give it to saveReply";
  throw new MemoryError(
    invalidInput("exchange", stages ? misplaced : "is damaged, or is of a later release"),
  );
}
