// Runs the TypeScript client for callers in any language. No rule of an exchange or a prompt is written here.

import { within } from "../../client/deadline.js";
import { isLost, isMemoryError } from "../../client/errors.js";
import type { ExchangeActions } from "../../model/lambda-calls.js";
import { beginExchange } from "../exchange/begin.js";
import { saveReply } from "../exchange/save.js";
import { Refusal } from "../shared/refusal.js";
import { serveActions } from "../shared/serve-actions.js";

/** A call ends as Unavailable, which is safe to retry, before AppSync's 30 seconds are over. */
const CALL_MS = 28_000;

async function served<Output>(work: (signal: AbortSignal) => Promise<Output>): Promise<Output> {
  try {
    return await within(CALL_MS, undefined, work);
  } catch (error) {
    if (!isMemoryError(error)) throw error;
    const { errorType: type, message, reason } = error;
    throw new Refusal({ type, message, reason, ...(isLost(error) && { info: { lost: true } }) });
  }
}

export const handler = serveActions<ExchangeActions>("TURN", {
  begin: (input) => served((signal) => beginExchange(input, signal)),
  save: (input) => served((signal) => saveReply(input, signal)),
});
