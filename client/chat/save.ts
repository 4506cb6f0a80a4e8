// Adds turns to an open exchange. Each function gives the exchange's next state, even beside an error.

import type { MutationMarkTurnArgs } from "../../model/api.js";
import { HANDED_OFF } from "../../model/errors.js";
import { checkTurn } from "../checks.js";
import { ANOTHER_ANSWER, isMemoryError, MemoryError } from "../errors.js";
import { asQueued, finalReplyIn, setAside } from "../exchange/answer.js";
import { openCallsIn } from "../exchange/floor.js";
import { EXPIRED } from "../exchange/notice.js";
import {
  afterSaving,
  answerOf,
  closing,
  despiteOvertaking,
  draftOf,
  type ExchangeState,
  leadsOn,
  placed,
  queuedBefore,
} from "../exchange/state.js";
import type { ChatTurn, OutgoingTurn, SavedTurn } from "../exchange/types.js";
import { withTurns } from "../exchange/window.js";
import type { CallOptions } from "../options.js";
import { Job } from "../outage/job.js";
import type { TurnDraft } from "../prompt/index.js";
import { begin } from "./begin.js";
import { storeFiles } from "./files.js";
import type { Link } from "./link.js";
import { send, type Sent } from "./send.js";

interface WriteOptions extends CallOptions {
  /** The customer has seen the text. */
  readonly shown: boolean;
}

export interface Written {
  readonly state: ExchangeState;
  readonly error?: Error;
}

export type Marks = Pick<MutationMarkTurnArgs, "pausedCalls" | "refusedFiles">;

async function remember(link: Link, state: ExchangeState, saved: readonly SavedTurn[]): Promise<void> {
  const { messageId, turns, ...context } = state.context;
  const stored = { ...context, turns: turns.filter(({ id }) => id) };
  await link.cache.write(link.session, { context: stored, loadedAt: state.loadedAt, saved });
}

function sendTurns(
  link: Link,
  state: ExchangeState,
  turns: OutgoingTurn[],
  signal?: AbortSignal,
): Promise<Sent> {
  const earlier = queuedBefore(state, turns);
  const { begunAt, context } = state;
  const parcel = { earlier, turns: earlier.length > 0 ? turns.map(asQueued) : turns, begunAt };
  return send(link, new Job(link, signal, turns.length), {
    ...parcel,
    expiresAt: context.session?.expiresAt,
  });
}

/** The session expired while the model was writing. The exchange moves, whole, to the one that takes its id. */
async function carryOver(
  link: Link,
  old: ExchangeState,
  drafts: TurnDraft[],
  options: WriteOptions,
): Promise<Written> {
  const { responseId } = old.message;
  const message = old.context.turns.find((turn) => turn.responseId === responseId) as ChatTurn;
  const begun = await begin(link, { ...draftOf(message), responseId }, { ...options, takesFloor: false });
  const { answerId, needsAnswer, memo } = old;
  const state = { ...begun, answerId, needsAnswer, memo, notice: EXPIRED, placesTaken: 0 };
  return write(link, state, [...answerOf(old).map(draftOf), ...drafts], options);
}

export async function write(
  link: Link,
  given: ExchangeState,
  drafts: TurnDraft[],
  options: WriteOptions,
): Promise<Written> {
  const { shown, signal } = options;
  const { interrupted, ...resumed } = given;
  const isRetry = interrupted?.drafts.every((json, at) => json === JSON.stringify(drafts[at]));
  const from = interrupted && isRetry ? interrupted.from : given.placesTaken;
  const before = { ...resumed, placesTaken: from };
  const unsent = placed(before, drafts, shown, Date.now());
  unsent.forEach(checkTurn);

  const final = finalReplyIn(answerOf(before));
  if (final && final.answerId !== before.answerId) {
    const { error } = await sendTurns(link, before, setAside(unsent), signal);
    return { state: given, error: error ?? new MemoryError(ANOTHER_ANSWER) };
  }
  const earlier = queuedBefore(before, unsent);
  const isDown = earlier.length > 0 || !link.breaker.isClosed;
  const turns = await Promise.all(unsent.map((turn) => storeFiles(link, turn, { signal, isDown })));
  const { saved, status, error: refusal } = await sendTurns(link, before, turns, signal);
  if (isMemoryError(refusal, "SessionExpired") && before.takesFloor)
    return carryOver(link, given, drafts, options);

  let state = afterSaving(before, saved);
  if (saved.length > 0) await remember(link, state, [...earlier, ...saved]);
  if (isMemoryError(refusal, "Overtaken")) {
    if (refusal.reason === "SET_ASIDE") state = { ...state, placesTaken: state.placesTaken + 1 };
    const kept = [
      ...closing(state, openCallsIn(saved)),
      ...despiteOvertaking(drafts.slice(saved.length), shown),
    ];
    if (kept.length > 0) ({ state } = await write(link, state, kept, options));
  }
  // During a claim the API takes calls and results for the record. The bot must still stop.
  const error =
    refusal ?? (status === "CLAIMED" && leadsOn(drafts) ? new MemoryError(HANDED_OFF) : undefined);
  if (!error || state.placesTaken === from) return { state, error };
  const placedDrafts = drafts.slice(0, state.placesTaken - from).map((draft) => JSON.stringify(draft));
  return { state: { ...state, interrupted: { from, drafts: placedDrafts } }, error };
}

/** In an outage only this exchange and the cache learn of the marks. */
export async function mark(
  link: Link,
  state: ExchangeState,
  turn: ChatTurn,
  marks: Marks,
): Promise<ExchangeState> {
  const args = { sessionId: link.session.sessionId, responseId: turn.responseId, ...marks };
  if (turn.id)
    await new Job(link, undefined).unlessDown((deadline) => link.transport.once("markTurn", args, deadline));
  const pending = state.pending.map((each) =>
    each.responseId === turn.responseId ? { ...each, ...marks } : each,
  );
  const marked = { ...state, pending, context: withTurns(state.context, [{ ...turn, ...marks }]) };
  await remember(link, marked, pending);
  return marked;
}
