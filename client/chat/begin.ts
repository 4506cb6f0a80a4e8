// Opens an exchange: stores the customer's message, takes the floor, and loads the context for the answer.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { AppendTurnInput, Turn, TurnPage } from "../../model/api.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";
import { lowestLike } from "../../model/turn-id.js";
import type { TurnResult } from "../api/wire.js";
import { filesOf, withBytesFrom } from "../attachments/held.js";
import { isMemoryError } from "../errors.js";
import { answerIn, countPlacesTaken, finalReplyIn } from "../exchange/answer.js";
import { msToWait, needsAnswer, type Situation } from "../exchange/floor.js";
import { EXPIRED, isExpiryUntold, STARTING_FRESH } from "../exchange/notice.js";
import { asChatTurn, asSaved, pendingIn, viewOf } from "../exchange/pending.js";
import { type ExchangeState, STATE_VERSION } from "../exchange/state.js";
import type { Known, NamedTurn, OutgoingTurn, SavedTurn } from "../exchange/types.js";
import { allTurnsOf, timeAfter, withExchange, withTurns } from "../exchange/window.js";
import type { CallOptions } from "../options.js";
import { Job } from "../outage/job.js";
import { EMPTY_MEMO } from "../prompt/index.js";
import { asUploading, hasFilesToStore, storeFiles, withFilesToShow } from "./files.js";
import type { Link } from "./link.js";
import { fetchContext, type Fetched, type Load, orFallback, remembered, windowOf } from "./load.js";
import { send } from "./send.js";

const FIRST_PAUSE_MS = 50;
const LONGEST_PAUSE_MS = 1000;

export interface BeginOptions extends CallOptions {
  /** False for a message that has been answered already. It then waits for nothing, and is never overtaken. */
  readonly takesFloor?: boolean;
}

/** A message that has been stored or queued, and the load that came with it. */
interface Arrival extends Pick<Fetched, "appended" | "missing"> {
  readonly message: SavedTurn;
  readonly load: Load;
}

/** All that is known of the conversation, whether or not the window shows it. */
interface Survey extends Situation {
  readonly known: Known;
  /** An outage kept part of the exchange from being read. */
  readonly isPartial: boolean;
}

/** A session learns that its window is stable from a turn. */
export function stableWindowOf({ window: { window, ...highMark } }: Link): AppendTurnInput["stableWindow"] {
  return window === "STABLE" ? highMark : undefined;
}

async function enqueue(link: Link, job: Job, turn: OutgoingTurn, { context }: Known): Promise<SavedTurn> {
  const { createdAt: sessionCreatedAt, expiresAt } = context.session ?? {};
  const parcel = { turns: [{ ...turn, sessionCreatedAt }], earlier: [], expiresAt };
  const { saved, error } = await send(
    link,
    job,
    { ...parcel, begunAt: new Date(job.startedAt).toISOString() },
    true,
  );
  if (error) throw error;
  return saved[0] as SavedTurn;
}

/** The message went in ahead of its files, to keep its place. Sent again, it says which of them were kept. */
async function upload(
  link: Link,
  turn: OutgoingTurn,
  stored: Turn,
  load: Load,
  signal?: AbortSignal,
): Promise<Omit<Arrival, "appended">> {
  const settled = await storeFiles(link, { ...turn, createdAt: stored.createdAt }, { signal });
  const job = new Job(link, signal);
  const { appended, context, loadedAt } = await fetchContext(link, job, settled);
  if (!appended) await enqueue(link, job, settled, load);
  return {
    message: asSaved(settled, Date.now(), appended?.turn ?? { ...stored, attachments: settled.attachments }),
    load: context ? await remembered(link, context, loadedAt) : load,
  };
}

async function arrive(link: Link, job: Job, turn: OutgoingTurn, signal?: AbortSignal): Promise<Arrival> {
  const { appended, missing, ...fetched } = await fetchContext(link, job, turn);
  const load = await orFallback(link, fetched);
  if (appended) {
    const lacksFiles = hasFilesToStore(turn) && filesOf(appended.turn).some(({ notKept }) => notKept);
    const message = asSaved(turn, Date.now(), appended.turn);
    return {
      appended,
      missing,
      message,
      load,
      ...(lacksFiles && (await upload(link, turn, appended.turn, load, signal))),
    };
  }
  const view = viewOf(load);
  const seen = view.turns.find(({ responseId }) => responseId === turn.responseId);
  const createdAt = seen?.createdAt ?? new Date(timeAfter(view, job.startedAt)).toISOString();
  const queued = await enqueue(
    link,
    job,
    await storeFiles(link, { ...turn, createdAt }, { isDown: true }),
    load,
  );
  return { missing, load, message: seen?.id ? asSaved(queued, Date.now(), seen) : queued };
}

/** Only a fresh load that followed the message is sure to know of it. */
async function withMessage({ cache, session }: Link, { load, message }: Arrival): Promise<Load> {
  if (load.source === "api" && message.id) return load;
  await cache.write(session, { ...load, saved: [message] });
  return { ...load, saved: [...load.saved, message] };
}

/** The turns from the message on, up to the page that has the customer's next. Undefined in an outage. */
async function turnsFrom(link: Link, message: Turn, signal?: AbortSignal): Promise<Turn[] | undefined> {
  const job = new Job(link, signal);
  const args = {
    sessionId: link.session.sessionId,
    after: lowestLike(message.id),
    consistent: true,
    limit: MAX_PAGE_SIZE,
  };
  const turns: Turn[] = [];
  let nextToken: string | null = null;
  do {
    const page: TurnPage | undefined = await job.unlessDown((deadline) =>
      link.transport.once("turns", { ...args, nextToken }, deadline),
    );
    if (!page) return undefined;
    turns.push(...page.items.filter(({ id }) => id >= message.id));
    nextToken = page.nextToken;
  } while (nextToken && !turns.some(({ id, role }) => role === "USER" && id > message.id));
  return turns;
}

/** It takes a further request only for a message that comes again after it has left the window. */
async function survey(
  link: Link,
  load: Load,
  message: SavedTurn,
  appended?: TurnResult,
  signal?: AbortSignal,
): Promise<Survey> {
  const fresh = load.source === "api" ? appended : undefined;
  const isCut = fresh?.duplicate && !load.context.turns.some(({ id }) => id === message.id);
  const rest = isCut ? await turnsFrom(link, fresh.turn, signal) : [];
  const known = { ...load, context: withTurns(load.context, rest ?? []) };
  const { session } = load.context;
  return {
    known,
    isPartial: !rest,
    turns: allTurnsOf(withTurns(viewOf(known), [asChatTurn(message)])),
    floor: fresh && session?.floor,
    withAgent: (fresh ? session : (appended ?? session))?.status === "CLAIMED",
    isRepeat: appended?.duplicate ?? false,
  };
}

/** Loads again until no tool is running and no file is on its way, or until there is no point in waiting. */
async function awaitWork(
  link: Link,
  arrival: Arrival,
  waitMs: number,
  signal?: AbortSignal,
): Promise<[Load, Survey]> {
  const { message, appended } = arrival;
  const end = Date.now() + waitMs;
  let { load } = arrival;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const found = await survey(link, load, message, appended, signal);
    const ms = Math.min(pause, end - Date.now(), msToWait(found, message.responseId, waitMs, Date.now()));
    if (ms <= 0 || load.source !== "api") return [load, found];
    await sleep(ms, undefined, { signal }).catch(() => signal?.throwIfAborted());
    const { context, loadedAt } = await fetchContext(link, new Job(link, signal));
    if (!context) return [load, { ...found, isPartial: true }];
    load = await remembered(link, context, loadedAt);
  }
}

export async function begin(
  link: Link,
  draft: NamedTurn,
  { signal, takesFloor = true }: BeginOptions,
): Promise<ExchangeState> {
  const job = new Job(link, signal);
  const begunAt = new Date(job.startedAt).toISOString();
  const turn = { ...asUploading(draft), createdAt: begunAt, takesFloor, stableWindow: stableWindowOf(link) };
  const arrival = await arrive(link, job, turn, signal);
  const { message, missing } = arrival;
  const { responseId: messageId } = message;
  const first = await withMessage(link, arrival);

  const [load, found] = await awaitWork(
    link,
    { ...arrival, load: first },
    takesFloor ? link.waitMs : 0,
    signal,
  );
  const { source, loadedAt } = load;
  const answer = answerIn(found.turns, messageId);
  // The model sees the message's files even if they could not be kept.
  const window = withExchange(windowOf(load, link.window), withBytesFrom(asChatTurn(message), draft), answer);
  const hasExpired = isMemoryError(missing, "SessionExpired") || isExpiryUntold(window);
  const pending = pendingIn(found.known).filter(({ responseId }) => responseId !== messageId);
  return {
    ...{ v: STATE_VERSION, session: link.session, window: link.window, message, begunAt, takesFloor },
    answerId: randomUUID().slice(0, 8),
    saved: message.id ? "stored" : "queued",
    source,
    degraded: source !== "api" || found.isPartial,
    notice: hasExpired ? EXPIRED : source === "empty" ? STARTING_FRESH : undefined,
    startedSession: missing !== undefined || hasExpired,
    withAgent: found.withAgent,
    needsAnswer: needsAnswer(found, messageId),
    previousReply: finalReplyIn(answer)?.content ?? undefined,
    context: await withFilesToShow(link, window, { signal, isDown: source !== "api" }),
    loadedAt,
    pending: message.id ? pending : [message, ...pending],
    placesTaken: countPlacesTaken(found.turns, messageId),
    memo: EMPTY_MEMO,
  };
}
