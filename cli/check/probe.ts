import type { Transport } from "../../client/api/transport.js";
import { isMemoryError, type MemoryClient } from "../../client/index.js";

/** What each step of `check` works on: a session that the command makes for itself. */
export interface Probe {
  readonly memory: MemoryClient;
  /** For a request of several fields. */
  readonly transport: Transport;
  readonly sessionId: string;
  readonly customerId: string;
  readonly signal: AbortSignal;
}

export function verify(holds: boolean, fault: string): asserts holds {
  if (!holds) throw new Error(fault);
}

/** Gives undefined in place of an error of this type. */
export function unless<Result>(
  type: "Unauthorized" | "SessionNotFound" | "InvalidInput",
  call: Promise<Result>,
): Promise<Result | undefined> {
  return call.catch((error: unknown) => {
    if (isMemoryError(error, type)) return undefined;
    throw error;
  });
}

export async function allOf<Item>(items: AsyncIterable<Item>): Promise<Item[]> {
  const all: Item[] = [];
  for await (const item of items) all.push(item);
  return all;
}
