// Tells browsers that their session has changed. Only a mutation reaches AppSync's subscribers.

import { Transport } from "../../client/api/transport.js";
import { isMemoryError } from "../../client/errors.js";
import { SIGNALS_AT_ONCE } from "../../model/customer-token.js";
import { inBatches } from "../shared/batches.js";
import { setting } from "../shared/settings.js";
import { kindOf, logger } from "../shared/telemetry.js";

/**
 * Short, because the stream's later records wait meanwhile. A browser that misses a signal catches
 * up at its next read.
 */
const DEADLINE_MS = 3000;

let api: Transport | undefined;

async function publish(sessionIds: string[]): Promise<void> {
  const transport = (api ??= new Transport({
    outputs: { graphqlUrl: setting("GRAPHQL_URL") },
    maxAttempts: 2,
  }));
  const [first, ...others] = sessionIds.map((sessionId) => ({
    field: "publishChange" as const,
    args: { sessionId },
  }));
  if (!first) return;
  try {
    await transport.retrying(DEADLINE_MS, undefined, async (deadline) => {
      const failure = (await transport.send([first, ...others], deadline)).find((result) =>
        isMemoryError(result),
      );
      if (failure) throw failure;
    });
  } catch (error) {
    logger.warn("Could not signal changes", { sessions: sessionIds.length, cause: kindOf(error) });
  }
}

/** Signals each session once, and never fails. */
export async function signalChanges(sessionIds: string[]): Promise<void> {
  const requests: Promise<void>[] = [];
  for await (const batch of inBatches(new Set(sessionIds), SIGNALS_AT_ONCE)) requests.push(publish(batch));
  await Promise.all(requests);
}
