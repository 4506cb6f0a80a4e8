// An open exchange, as plain data. It can be written to a string, and goes on in any process that reads it.

import { invalidInput } from "../../model/errors.js";
import { isFinal } from "../../model/final-reply.js";
import { turnFields } from "../../model/turn-fields.js";
import { givenOnly } from "../../model/values.js";
import { MemoryError } from "../errors.js";
import { isRecord, parseObject } from "../json.js";
import { type ReplyMemo, STAND_INS, type TurnDraft } from "../prompt/index.js";
import { answerIn, hasCalls, isResult, isToolWork, replyId } from "./answer.js";
import type { OpenCall } from "./floor.js";
import { withSaved } from "./pending.js";
import type {
  ChatContext,
  ChatTurn,
  ContextSource,
  OutgoingTurn,
  Saved,
  SavedTurn,
  SessionStart,
  Window,
} from "./types.js";
import { unansweredIn } from "./unanswered.js";
import { timeAfter } from "./window.js";

export const STATE_VERSION = 1;

export interface ExchangeState {
  readonly v: typeof STATE_VERSION;
  readonly session: SessionStart;
  readonly window: Window;
  /** As it was stored or queued. */
  readonly message: SavedTurn;
  /** When the message came, by this client's clock. An erasure since then takes the answer too. */
  readonly begunAt: string;
  /** Tells this run's turns from those of any other run for the same message. */
  readonly answerId: string;
  /** False for a record of an answer that has been given already, which nothing can overtake. */
  readonly takesFloor: boolean;

  /** What `begin` found. */
  readonly saved: Saved;
  readonly source: ContextSource;
  readonly degraded: boolean;
  readonly notice?: string;
  readonly startedSession: boolean;
  readonly withAgent: boolean;
  readonly needsAnswer: boolean;
  readonly previousReply?: string;

  /** It holds the message and all of its answer so far, stored or not. */
  readonly context: ChatContext;
  readonly loadedAt: number;
  /** The turns of the context that are still in the queue. */
  readonly pending: readonly SavedTurn[];
  readonly placesTaken: number;
  /** The drafts, as JSON, that a save placed before it threw. The same save again takes the same places. */
  readonly interrupted?: { readonly drafts: readonly string[]; readonly from: number };
  readonly memo: ReplyMemo;
  readonly lastSaved?: { readonly saved: Saved; readonly metadata?: unknown };
}

/** Checks what tells a state from other text. Whoever holds one may write to its session anyway. */
export function parseState(json: string): ExchangeState {
  const state = parseObject(json);
  const isWhole = [state?.session, state?.window, state?.message, state?.context, state?.memo].every(
    isRecord,
  );
  if (state?.v === STATE_VERSION && isWhole) return state as unknown as ExchangeState;
  throw new MemoryError(invalidInput("exchange", "is damaged, or is of a later release"));
}

export function answerOf({ context, message }: ExchangeState): ChatTurn[] {
  return answerIn(context.turns, message.responseId);
}

/** The response ids of the last `count` places that are taken. */
export function lastIds({ message, placesTaken }: ExchangeState, count: number): string[] {
  return Array.from({ length: count }, (_, at) => replyId(message.responseId, placesTaken - count + at + 1));
}

/** Without what an interrupted save left, so that the same save again makes the same turns. */
export function contextForSave(state: ExchangeState): ChatContext {
  const { context, placesTaken, interrupted } = state;
  const left = lastIds(state, placesTaken - (interrupted?.from ?? placesTaken));
  return { ...context, turns: context.turns.filter(({ responseId }) => !left.includes(responseId)) };
}

/** What a turn says, without where it was stored. */
export function draftOf(turn: ChatTurn): TurnDraft {
  return givenOnly(Object.fromEntries(turnFields().map(({ name }) => [name, turn[name]]))) as TurnDraft;
}

/**
 * What must be stored before `turns` are: the queued turns of their own exchange, so that no answer lands
 * without its question, and any others that they block.
 */
export function queuedBefore(
  { pending, message }: ExchangeState,
  turns: readonly OutgoingTurn[],
): SavedTurn[] {
  const needed = [message.responseId, ...turns.flatMap(({ blocks }) => blocks ?? [])];
  return pending.filter(({ replyTo, responseId }) => needed.includes(replyTo ?? responseId));
}

/** Gives drafts the next places, and says which of them are on record whatever has happened meanwhile. */
export function placed(
  state: ExchangeState,
  drafts: readonly TurnDraft[],
  isShown: boolean,
  now: number,
): OutgoingTurn[] {
  const { message, context, answerId, takesFloor } = state;
  const idAt = (at: number): string => replyId(message.responseId, state.placesTaken + at + 1);
  const time = timeAfter(context, now);
  const lastResult = drafts.findLastIndex(isResult);
  const lastWork = drafts.findLastIndex(isToolWork);
  const blocked = drafts.findIndex(({ blocked }) => blocked);
  const resumes = answerIn(state.pending, message.responseId).findLast((turn) => turn.answerId !== answerId);

  return drafts.map((draft, at) => {
    const isSeenText = (isShown || !takesFloor) && !isToolWork(draft);
    // A call whose result is in the same save has run. An approval is always leave for something new.
    const hasHappened = !takesFloor || isSeenText || (at <= lastResult && !draft.approval);
    return {
      ...draft,
      responseId: idAt(at),
      replyTo: message.responseId,
      answerId,
      createdAt: new Date(time + at).toISOString(),
      begunAt: message.createdAt,
      sessionCreatedAt: context.session?.createdAt,
      follows: at > 0 ? idAt(at - 1) : undefined,
      shown: isShown || isSeenText || undefined,
      evenIfOvertaken: hasHappened || undefined,
      evenIfHandedOff: isShown || at <= lastWork || undefined,
      blocks: at === blocked ? unansweredIn(context) : undefined,
      resumes: resumes?.answerId ?? undefined,
    };
  });
}

export function afterSaving(state: ExchangeState, turns: readonly SavedTurn[]): ExchangeState {
  const others = state.pending.filter(
    (old) => !turns.some(({ responseId }) => responseId === old.responseId),
  );
  const pending = [...others, ...turns.filter(({ id }) => !id)];
  const context = turns.reduce(withSaved, state.context);
  return { ...state, pending, context, placesTaken: state.placesTaken + turns.length };
}

/** Whether the caller goes on to run a tool or to call the model again, once these are saved. */
export function leadsOn(drafts: readonly TurnDraft[]): boolean {
  const last = drafts.at(-1);
  return drafts.some((draft) => hasCalls(draft) || draft.approval) && !isFinal(last) && !last?.partial;
}

/** What must still be stored of drafts that were overtaken: results, and seen text without the calls beside it. */
export function despiteOvertaking(drafts: readonly TurnDraft[], isShown: boolean): TurnDraft[] {
  return drafts.flatMap((draft): TurnDraft[] => {
    if (isResult(draft)) return [draft];
    const { role, content, metadata } = draft;
    return isShown && role === "ASSISTANT" && content ? [{ role, content, metadata, partial: true }] : [];
  });
}

/** Results for the calls that this run started and will not finish, so that nobody waits for them. */
export function closing({ answerId }: ExchangeState, calls: readonly OpenCall[]): TurnDraft[] {
  return calls
    .filter(({ state, startedBy }) => state === "running" && startedBy.answerId === answerId)
    .map(({ id }) => ({ role: "TOOL", toolCallId: id, content: STAND_INS.missingResult }));
}
