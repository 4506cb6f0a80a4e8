import { Chat } from "../../client/chat/chat.js";
import { messageOf } from "../../client/checks.js";
import type { ExchangeState } from "../../client/exchange/state.js";
import { enforce } from "../../client/rules.js";
import type { BeginExchangeInput, BegunExchange } from "../../model/api.js";
import { rangeRule, uploadRules } from "../../model/rules.js";
import { givenOnly } from "../../model/values.js";
import { memory } from "./memory.js";
import { withoutPrompt, withPrompt } from "./next.js";
import { readRequest } from "./prompt.js";
import { readToken, tokenOf } from "./token.js";
import { recordsOf, storeFor, UploadsWanted } from "./uploads.js";

/**
 * The longest wait for another handler's tool or upload. The rest of AppSync's 30 seconds is for storing
 * the message and fetching files.
 */
const MAX_WAIT_MS = 15_000;

const WINDOWS = { STABLE: "stable", SLIDING: "sliding" } as const;
export const SAVED = { stored: "STORED", queued: "QUEUED" } as const;

const NOT_BEGUN = {
  needsAnswer: false,
  previousReply: null,
  withAgent: false,
  degraded: false,
  notice: null,
  saved: null,
  prompt: null,
  files: [],
};

async function begin(given: BeginExchangeInput, signal: AbortSignal): Promise<BegunExchange> {
  const {
    attachments = [],
    waitMs = MAX_WAIT_MS,
    window,
    format,
    options,
    exchange,
    ...input
  } = givenOnly(given);
  const request = readRequest(format, options);
  enforce(rangeRule("waitMs", waitMs, 0, MAX_WAIT_MS), ...uploadRules(attachments));
  const records = recordsOf(attachments);
  const checked = messageOf({ ...input, attachments: records });
  // `messageOf` assumes that a file's record means a stored file, and drops the bytes that mark it
  // as unstored. So the records are put back.
  const message = { ...checked, attachments: checked.attachments && records };

  const link = { ...(await memory.linkFor({ ...input, window: window && WINDOWS[window] })), signal };
  const earlier = exchange === undefined ? undefined : readToken(exchange, "uploading");
  // `withPrompt` fetches the files, and only if there is a prompt.
  const files = {
    store: await storeFor(link, input.messageId, attachments, earlier),
    fetch: () => Promise.resolve([]),
  };
  const begun = await new Chat(memory, { ...link, waitMs, files }).beginWith(message, { signal });

  // The round trip through JSON drops each file's `head`, its first bytes, which a prompt would
  // mistake for the whole file.
  const state = JSON.parse(JSON.stringify(begun.state)) as ExchangeState;
  const open = { state, request, seen: {}, downloads: [] };
  const { needsAnswer, previousReply = null, withAgent, degraded, notice = null } = begun;
  const next = needsAnswer ? await withPrompt(link, open) : withoutPrompt(open);
  return {
    ...next,
    uploads: [],
    needsAnswer,
    previousReply,
    withAgent,
    degraded,
    notice,
    saved: SAVED[begun.saved],
  };
}

export function beginExchange(input: BeginExchangeInput, signal: AbortSignal): Promise<BegunExchange> {
  return begin(input, signal).catch((error: unknown) => {
    if (!(error instanceof UploadsWanted)) throw error;
    return { ...NOT_BEGUN, uploads: error.uploads, exchange: tokenOf({ uploading: error.uploading }) };
  });
}
