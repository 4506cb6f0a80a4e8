import { OUTAGES } from "../../client/api/transport.js";
import type { Exchange } from "../../client/chat/exchange.js";
import type { Link } from "../../client/chat/link.js";
import type { SaveOptions } from "../../client/chat/types.js";
import { isLost } from "../../client/errors.js";
import { Breaker } from "../../client/outage/breaker.js";
import type { Reply } from "../../client/prompt/index.js";
import { enforce } from "../../client/rules.js";
import type { Saved, SavedReply, SaveReplyInput } from "../../model/api.js";
import { idRule } from "../../model/rules.js";
import { givenOnly } from "../../model/values.js";
import { traced } from "../shared/tracing.js";
import { SAVED } from "./begin.js";
import { asInvalidInput, readReply } from "./input.js";
import { memory } from "./memory.js";
import { revived, SEEN, withoutPrompt, withPrompt } from "./next.js";
import { readRequest } from "./prompt.js";
import { type Open, readToken } from "./token.js";

/**
 * If the session expires, the exchange moves to a new one. Its earlier files are reported as
 * missing there, since this call does not have their bytes.
 */
function storingOnlyNewFiles({ files }: Link): Link["files"] {
  return {
    fetch: () => Promise.resolve([]),
    async store(target, given, signal) {
      const held = new Map([...given].filter(([, bytes]) => bytes !== SEEN));
      const missing = await files.store(target, held, signal);
      return new Set([...given.keys()].filter((id) => !held.has(id) || missing.has(id)));
    },
  };
}

/**
 * Gives each save a fresh circuit breaker, so that it always tries the API. Only a load closes the
 * instance's breaker, which may still be open from an outage that is long over. The turn would then
 * be queued, and its sender never told if it was overtaken.
 */
async function linkOf({ state: { session, window } }: Open, signal: AbortSignal): Promise<Link> {
  const link = await memory.linkFor(session);
  return { ...link, window, signal, breaker: new Breaker(OUTAGES, 1, 1), files: storingOnlyNewFiles(link) };
}

/**
 * An error response carries no `exchange`, so the caller cannot end an answer that has lost to
 * another. This function ends it, as `chat.answer` does.
 */
async function save(exchange: Exchange, reply: unknown, options: SaveOptions): Promise<Saved> {
  try {
    return SAVED[await exchange.save(reply as Reply, options)];
  } catch (error) {
    if (isLost(error)) await exchange.fail(error);
    throw asInvalidInput("reply", error);
  }
}

async function goOn(given: Open, input: SaveReplyInput, signal: AbortSignal): Promise<SavedReply> {
  const { reply, files = [], options, failed, failedStatus, traceId, ...marks } = givenOnly(input);
  const { metadata, shown, partial } = marks;
  const request = options === undefined ? given.request : readRequest(given.request.format, options);
  enforce(idRule("traceId", traceId));
  const link = { ...(await linkOf(given, signal)), traceId };
  const model = given.request.options.modelId as string | undefined;
  const exchange = revived(link, given);

  const saved =
    reply === undefined
      ? null
      : await save(exchange, readReply(reply, files), { metadata, shown, partial, model, signal });
  if (failed) await exchange.fail({ status: failedStatus });

  const open = { ...given, request, state: exchange.state };
  const { reply: finalText = null, notice = null } = exchange;
  const next = failed || finalText !== null ? withoutPrompt(open) : await withPrompt(link, open);
  return { ...next, saved, finalText, notice };
}

/**
 * Safe to repeat. The same `exchange` gives the turns the same response ids and answer id, so the
 * API sees duplicates.
 */
export function saveReply(input: SaveReplyInput, signal: AbortSignal): Promise<SavedReply> {
  const open = readToken(input.exchange, "open");
  const tags = { sessionId: open.state.session.sessionId, itemType: "TURN" } as const;
  return traced("saveReply", tags, () => goOn(open, input, signal));
}
