// What a save does to an open exchange: where its turns go, and what is kept when it is refused.

import { isFinal } from "../../model/final-reply.js";
import { STAND_INS, type TurnDraft } from "../prompt/index.js";
import { answerIn, hasCalls, isResult, isToolWork, replyId } from "./answer.js";
import { type OpenCall, openCallsIn } from "./floor.js";
import { withSaved } from "./pending.js";
import { answerOf, type ExchangeState } from "./state.js";
import type { ChatContext, ChatTurn, OutgoingTurn, SavedTurn } from "./types.js";
import { unansweredIn } from "./unanswered.js";
import { timeAfter } from "./window.js";

/** Gives drafts the next places, and marks those that must be stored even after a later message or a claim. */
export function placed(
  state: ExchangeState,
  drafts: TurnDraft[],
  shown: boolean,
  now: number,
): OutgoingTurn[] {
  const { message, context, answerId, takesFloor } = state;
  const idAt = (at: number): string => replyId(message.responseId, state.placesTaken + at + 1);
  const time = timeAfter(context, now);
  const lastResult = drafts.findLastIndex(isResult);
  const lastWork = drafts.findLastIndex(isToolWork);
  const firstBlocked = drafts.findIndex(({ blocked }) => blocked);
  const resumes = answerIn(state.pending, message.responseId).findLast((turn) => turn.answerId !== answerId);

  return drafts.map((draft, at) => {
    const isSeenText = (shown || !takesFloor) && !isToolWork(draft);
    // A call whose result is in the same save has run. An approval's tool has yet to run.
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
      shown: shown || isSeenText,
      evenIfOvertaken: hasHappened,
      evenIfHandedOff: shown || at <= lastWork,
      blocks: at === firstBlocked ? unansweredIn(context) : undefined,
      resumes: resumes?.answerId ?? undefined,
    };
  });
}

/**
 * What must be stored before `turns` are: the queued turns of their own exchange, so that no answer lands
 * without its question, and any others that they block.
 */
export function queuedBefore({ pending, message }: ExchangeState, turns: OutgoingTurn[] = []): SavedTurn[] {
  const needed = [message.responseId, ...turns.flatMap(({ blocks }) => blocks ?? [])];
  return pending.filter(({ replyTo, responseId }) => needed.includes(replyTo ?? responseId));
}

export function afterSaving(state: ExchangeState, turns: readonly SavedTurn[]): ExchangeState {
  const pending = [...state.pending, ...turns.filter(({ id }) => !id)];
  const context = turns.reduce(withSaved, state.context);
  return { ...state, pending, context, placesTaken: state.placesTaken + turns.length };
}

/** The response ids of the last `count` places that are taken. */
export function lastIds({ message, placesTaken }: ExchangeState, count: number): string[] {
  return Array.from({ length: count }, (_, at) => replyId(message.responseId, placesTaken - count + at + 1));
}

/** What a draft says. Its usage and trace can differ from one attempt to the next. */
function wordsOf({ usage, traceId, ...draft }: Partial<TurnDraft> = {}): string {
  return JSON.stringify(draft);
}

/** Notes the drafts that a save stored before it threw. With `from`, a repeat sends them to the same places again. */
export function interrupted(state: ExchangeState, drafts: TurnDraft[], from?: number): ExchangeState {
  return { ...state, interrupted: { from, drafts: drafts.map(wordsOf) } };
}

/** After an interrupted save, the same drafts take the same places again or are left out. Others go after them. */
export function resumed(
  { interrupted: last, ...state }: ExchangeState,
  drafts: TurnDraft[],
): [ExchangeState, TurnDraft[]] {
  if (!last?.drafts.every((json, at) => json === wordsOf(drafts[at]))) return [state, drafts];
  if (last.from === undefined) return [state, drafts.slice(last.drafts.length)];
  return [{ ...state, placesTaken: last.from }, drafts];
}

/** The response ids of the turns that the last save stored before it threw. */
function leftByInterruption(state: ExchangeState): string[] {
  return lastIds(state, state.placesTaken - (state.interrupted?.from ?? state.placesTaken));
}

/** Without what an interrupted save left, so that a repeat of that save reads its reply just as the first did. */
export function contextForSave(state: ExchangeState): ChatContext {
  const left = leftByInterruption(state);
  const turns = state.context.turns.filter(({ responseId }) => !left.includes(responseId));
  return { ...state.context, turns };
}

/** Whether the caller goes on to run a tool or to call the model again, now that `drafts` are part of `answer`. */
export function leadsOn(drafts: TurnDraft[], answer: readonly ChatTurn[]): boolean {
  const last = drafts.at(-1);
  if (!last || isFinal(last) || last.partial) return false;
  const isLastResult = isResult(last) && openCallsIn(answer).length === 0;
  return isLastResult || drafts.some((draft) => hasCalls(draft) || draft.approval);
}

function notRun({ id }: OpenCall): TurnDraft {
  return { role: "TOOL", toolCallId: id, content: STAND_INS.notRun, isError: true };
}

/**
 * Results for the calls that a failed answer leaves open, so that nobody waits for them. A tool runs only after
 * its call's save has returned, so a call whose save threw was not run. Any other may have been.
 */
export function closing(state: ExchangeState): TurnDraft[] {
  const unconfirmed = leftByInterruption(state);
  return openCallsIn(answerOf(state))
    .filter((call) => call.state === "running" && call.startedBy.answerId === state.answerId)
    .map((call) =>
      unconfirmed.includes(call.startedBy.responseId)
        ? notRun(call)
        : { role: "TOOL", toolCallId: call.id, content: STAND_INS.missingResult },
    );
}

/** What a save that is overtaken must still store: results, and seen text without the calls beside it. */
export function despiteOvertaking(stored: SavedTurn[], refused: TurnDraft[], shown: boolean): TurnDraft[] {
  const kept = refused.flatMap((draft): TurnDraft[] => {
    if (isResult(draft)) return [draft];
    const { role, content, metadata, usage } = draft;
    return shown && role === "ASSISTANT" && content
      ? [{ role, content, metadata, usage, partial: true }]
      : [];
  });
  const unrun = openCallsIn(stored).filter(
    ({ id, state }) => state === "running" && !kept.some(({ toolCallId }) => toolCallId === id),
  );
  return [...unrun.map(notRun), ...kept];
}
