// Adds turns to an open exchange. Each function gives the exchange's next state, even beside an error.

import type { MutationMarkTurnArgs } from "../../model/api.js";
import { HANDED_OFF, OVERTAKEN } from "../../model/errors.js";
import { checkTurn } from "../checks.js";
import { ANOTHER_ANSWER, isMemoryError, MemoryError } from "../errors.js";
import { finalReplyIn, isToolWork, setAside } from "../exchange/answer.js";
import { EXPIRED } from "../exchange/notice.js";
import {
  afterSaving,
  despiteOvertaking,
  interrupted,
  leadsOn,
  placed,
  queuedBefore,
  resumed,
} from "../exchange/saving.js";
import { answerOf, draftOf, type ExchangeState } from "../exchange/state.js";
import type { ChatTurn, OutgoingTurn, SavedTurn } from "../exchange/types.js";
import { withTurns } from "../exchange/window.js";
import { Job } from "../outage/job.js";
import type { TurnDraft } from "../prompt/index.js";
import { begin } from "./begin.js";
import { storeFiles } from "./files.js";
import type { Link } from "./link.js";
import { send, type Sent } from "./send.js";

interface Written {
  readonly state: ExchangeState;
  readonly error?: Error;
}

type Marks = Pick<MutationMarkTurnArgs, "pausedCalls" | "refusedFiles" | "usage">;

async function remember(link: Link, state: ExchangeState, saved: readonly SavedTurn[]): Promise<void> {
  const { messageId, turns, ...context } = state.context;
  const stored = { ...context, turns: turns.filter(({ id }) => id) };
  await link.cache.write(link.session, { context: stored, loadedAt: state.loadedAt, saved });
}

async function sendTurns(link: Link, state: ExchangeState, unsent: OutgoingTurn[]): Promise<Sent> {
  const earlier = queuedBefore(state, unsent);
  const isDown = earlier.length > 0 || !link.breaker.isClosed;
  try {
    const turns = await Promise.all(unsent.map((turn) => storeFiles(link, turn, isDown)));
    const parcel = { earlier, turns, begunAt: state.begunAt, expiresAt: state.context.session?.expiresAt };
    return await send(link, new Job(link, turns.length), parcel, isDown);
  } catch (error) {
    // The bucket refuses a file as the API would refuse its turn.
    return { saved: [], error: error as Error };
  }
}

/** The session expired while the model was writing. The exchange moves, whole, to the one that takes its id. */
async function carryOver(
  link: Link,
  old: ExchangeState,
  drafts: TurnDraft[],
  shown: boolean,
): Promise<Written> {
  const { message, context, answerId, memo } = old;
  const withFiles = context.turns.find(({ responseId }) => responseId === message.responseId) ?? message;
  const begun = await begin(link, { ...draftOf(withFiles), responseId: message.responseId }, false);
  // A message that is in the new session already was answered without this one, so it cannot overtake it.
  const takesFloor = !begun.context.session?.floor;
  const state = { ...begun, answerId, memo, takesFloor, notice: EXPIRED, placesTaken: 0 };
  return write(link, state, [...answerOf(old).map(draftOf), ...drafts], shown);
}

/** `shown` says that the customer has seen the text already. */
export async function write(
  link: Link,
  given: ExchangeState,
  all: TurnDraft[],
  shown: boolean,
): Promise<Written> {
  const [before, drafts] = resumed(given, all);
  if (drafts.length === 0) return { state: given, error: new MemoryError(OVERTAKEN) };
  const turns = placed(before, drafts, shown, Date.now());
  turns.forEach(checkTurn);
  const final = finalReplyIn(answerOf(before));
  if (final && final.answerId !== before.answerId) {
    const { error } = await sendTurns(link, before, setAside(turns.filter(isToolWork)));
    return { state: given, error: error ?? new MemoryError(ANOTHER_ANSWER) };
  }

  const { saved, status, error: refusal } = await sendTurns(link, before, turns);
  if (isMemoryError(refusal, "SessionExpired") && before.takesFloor)
    return carryOver(link, given, drafts, shown);
  let state = afterSaving(before, saved);
  if (saved.length > 0) await remember(link, state, [...queuedBefore(before, turns), ...saved]);

  if (isMemoryError(refusal, "Overtaken")) {
    // A call that the API has set aside keeps its place.
    if (refusal.reason === "SET_ASIDE") state = { ...state, placesTaken: state.placesTaken + 1 };
    const kept = despiteOvertaking(saved, drafts.slice(saved.length), shown);
    if (kept.length > 0) ({ state } = await write(link, state, kept, shown));
    if (state.placesTaken > before.placesTaken + saved.length)
      return { state: interrupted(state, all), error: refusal };
  }
  // During a claim the API takes calls and results for the record. The bot must still stop.
  const mustStop = status === "CLAIMED" && leadsOn(drafts, answerOf(state));
  const error = refusal ?? (mustStop ? new MemoryError(HANDED_OFF) : undefined);
  if (!error) return { state };
  return {
    state: saved.length > 0 ? interrupted(state, drafts.slice(0, saved.length), before.placesTaken) : given,
    error,
  };
}

/** In an outage only this exchange and the cache learn of the marks. */
export async function mark(
  link: Link,
  state: ExchangeState,
  turn: ChatTurn,
  marks: Marks,
): Promise<ExchangeState> {
  const { responseId } = turn;
  if (turn.id)
    await new Job(link).ask("markTurn", { sessionId: link.session.sessionId, responseId, ...marks });
  const pending = state.pending.map((each) =>
    each.responseId === responseId ? { ...each, ...marks } : each,
  );
  const marked = { ...state, pending, context: withTurns(state.context, [{ ...turn, ...marks }]) };
  await remember(link, marked, pending);
  return marked;
}
