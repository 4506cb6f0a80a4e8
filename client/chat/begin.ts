// Opens an exchange: stores the customer's message, waits for work under way, and judges what it then finds.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Turn, TurnPage } from "../../model/api.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";
import { lowestLike } from "../../model/turn-id.js";
import type { TurnResult } from "../api/wire.js";
import { isGiven } from "../../model/values.js";
import { withBytesFrom } from "../attachments/held.js";
import { isMemoryError } from "../errors.js";
import { answerIn, countPlacesTaken, finalReplyIn } from "../exchange/answer.js";
import { mayHideWork, msToWait, needsAnswer, type Situation } from "../exchange/floor.js";
import { EXPIRED, isExpiryUntold, STARTING_FRESH, textToSend } from "../exchange/notice.js";
import { asChatTurn, pendingIn, viewOf } from "../exchange/pending.js";
import { type ExchangeState, STATE_VERSION } from "../exchange/state.js";
import type { ChatContext, ChatTurn, NamedTurn, SavedTurn } from "../exchange/types.js";
import { allTurnsOf, withExchange, withTurns } from "../exchange/window.js";
import { Job } from "../outage/job.js";
import { EMPTY_MEMO } from "../prompt/index.js";
import { type Arrival, finishArrival, firstAttempt } from "./arrive.js";
import { withFilesToShow } from "./files.js";
import type { Link } from "./link.js";
import { fetchContext, type Load, reload, windowOf } from "./load.js";

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;
/** How far back to look for work under way, when the window is smaller. */
const RECENT_TURNS = 20;

/** All that is known of the conversation, whether or not the window shows it. */
interface Survey extends Situation {
  readonly load: Load;
  readonly pending: SavedTurn[];
  /** An outage has kept something from being read. */
  readonly degraded: boolean;
  /** A tool's result has come since the load, so there is nothing to wait for, and the window lacks it. */
  readonly isBehind: boolean;
}

/** The turns from the message on, up to the page that has the customer's next. Undefined in an outage. */
async function turnsFrom(link: Link, { id: from }: Turn): Promise<Turn[] | undefined> {
  const job = new Job(link);
  const { sessionId } = link.session;
  const args = { sessionId, after: lowestLike(from), consistent: true, limit: MAX_PAGE_SIZE };
  const turns: Turn[] = [];
  let nextToken: string | null = null;
  do {
    const page: TurnPage | undefined = await job.ask("turns", { ...args, nextToken });
    if (!page) return undefined;
    turns.push(...page.items.filter(({ id }) => id >= from));
    nextToken = page.nextToken;
  } while (nextToken && !turns.some(({ id, role }) => role === "USER" && id > from));
  return turns;
}

/** The turns outside the window that `begin` must know of. Usually none, at no cost. Undefined in an outage. */
async function beyondWindow(
  link: Link,
  { turn, duplicate }: TurnResult,
  context: ChatContext,
): Promise<readonly ChatTurn[] | undefined> {
  if (duplicate && !context.turns.some(({ id }) => id === turn.id)) return turnsFrom(link, turn);
  if (context.turns.length >= RECENT_TURNS || !mayHideWork(context)) return [];
  const { sessionId, customerId } = link.session;
  const args = { sessionId, customerId, maxTurns: RECENT_TURNS, consistent: true };
  return (await new Job(link).ask("context", args))?.turns;
}

async function survey(link: Link, { message, appended }: Arrival, load: Load): Promise<Survey> {
  const { session } = load.context;
  const isFresh = load.source === "api" && appended !== undefined;
  const rest = isFresh ? await beyondWindow(link, appended, load.context) : [];
  const newestLoaded = load.context.turns.at(-1)?.id ?? "";
  const known = { ...load, context: withTurns(load.context, rest ?? []) };
  return {
    load,
    pending: pendingIn(known),
    degraded: load.source !== "api" || !rest,
    turns: allTurnsOf(withTurns(viewOf(known), [asChatTurn(message)])),
    // An outage hides the floor. The message may hold it, and two replies are better than none.
    floor: isFresh ? session?.floor : message.responseId,
    withAgent: (isFresh ? session : (appended ?? session))?.status === "CLAIMED",
    isRepeat: !isFresh || appended.duplicate,
    isBehind: (rest ?? []).some(({ id = "", role }) => role === "TOOL" && id > newestLoaded),
  };
}

/** Loads again until no tool is running and no file is on its way, or until there is no point in waiting. */
async function awaitWork(link: Link, arrival: Arrival, waitMs: number): Promise<Survey> {
  const end = Date.now() + waitMs;
  let found = await survey(link, arrival, arrival.load);
  async function again(): Promise<Survey> {
    const load = await reload(link);
    return load ? survey(link, arrival, load) : { ...found, degraded: true, isBehind: false };
  }
  for (let pause = FIRST_PAUSE_MS; !found.degraded; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const now = Date.now();
    const ms = Math.min(pause, end - now, msToWait(found, arrival.message.responseId, waitMs, now));
    if (ms <= 0) break;
    await sleep(ms, undefined, { signal: link.signal }).catch(() => link.signal?.throwIfAborted());
    found = await again();
  }
  return found.isBehind ? again() : found;
}

export async function begin(link: Link, draft: NamedTurn, takesFloor: boolean): Promise<ExchangeState> {
  const job = new Job(link);
  const turn = firstAttempt(link, job, draft, takesFloor);
  const arrival = await finishArrival(link, job, turn, await fetchContext(link, job, turn));
  const found = await awaitWork(link, arrival, takesFloor ? link.waitMs : 0);

  const { message, queued, missing } = arrival;
  const { load, turns } = found;
  const { source } = load;
  const { responseId: messageId } = message;
  const answer = answerIn(turns, messageId);
  const final = finalReplyIn(answer);
  // The model sees the message's files even if they could not be kept.
  const window = withExchange(windowOf(load, link.window), withBytesFrom(asChatTurn(message), draft), answer);
  const hasExpired = isMemoryError(missing, "SessionExpired") || isExpiryUntold(window);
  const others = found.pending.filter(({ responseId }) => responseId !== messageId);
  return {
    v: STATE_VERSION,
    session: link.session,
    window: link.window,
    message,
    begunAt: arrival.begunAt,
    takesFloor,
    loadedAt: load.loadedAt,
    saved: queued ? "queued" : "stored",
    source,
    degraded: found.degraded,
    withAgent: found.withAgent,
    answerId: randomUUID().slice(0, 8),
    notice: hasExpired ? EXPIRED : source === "empty" ? STARTING_FRESH : undefined,
    startedSession: missing !== undefined || hasExpired,
    needsAnswer: needsAnswer(found, messageId),
    previousReply: final && isGiven(final.content) ? textToSend(final) : undefined,
    context: await withFilesToShow(link, window, source !== "api"),
    pending: queued ? [queued, ...others] : others,
    placesTaken: countPlacesTaken(turns, messageId),
    memo: EMPTY_MEMO,
  };
}
