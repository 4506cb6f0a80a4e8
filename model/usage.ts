// What a call to a model used. It is stored under short names, so that a short reply stays one write unit.

import type { Usage, UsageInput } from "./api.js";
import { givenOnly } from "./values.js";

export interface StoredUsage {
  readonly model?: string;
  readonly input: number;
  readonly output: number;
  readonly read: number;
  readonly write: number;
}

export function toStoredUsage(usage: UsageInput): StoredUsage {
  return {
    ...givenOnly({ model: usage.model }),
    input: usage.inputTokens ?? 0,
    output: usage.outputTokens ?? 0,
    read: usage.cacheReadTokens ?? 0,
    write: usage.cacheWriteTokens ?? 0,
  };
}

export function toUsage(stored: StoredUsage): Usage {
  return {
    model: stored.model ?? null,
    inputTokens: stored.input,
    outputTokens: stored.output,
    cacheReadTokens: stored.read,
    cacheWriteTokens: stored.write,
  };
}
