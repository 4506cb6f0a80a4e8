// Adds to a context and cuts it to size, without asking the API.

import { END } from "../../model/keys.js";
import { limitsOf } from "../../model/stable-window.js";
import { bodyOf, labelsOf } from "../../model/turn-fields.js";
import { countShown, fitWindow, isForModels, pairedUp } from "../../model/window.js";
import { sizeOf, tokensOf } from "../sizes.js";
import type { ChatContext, ChatTurn, Window } from "./types.js";

export const EMPTY_CONTEXT: ChatContext = { session: null, summary: null, turns: [], omittedTurns: 0 };

export function inConversationOrder(a: ChatTurn, b: ChatTurn): number {
  if (a.id && b.id) return a.id < b.id ? -1 : 1;
  return Date.parse(a.createdAt) - Date.parse(b.createdAt);
}

export function allTurnsOf({ turns, strayResults }: ChatContext): ChatTurn[] {
  return [...turns, ...(strayResults ?? [])].sort(inConversationOrder);
}

/** A queued turn has no id yet, and is past every summary. */
function idsOf(turns: readonly ChatTurn[]): string[] {
  return turns.filter(isForModels).map(({ id }) => id ?? END);
}

/** Each turn goes where its time puts it, in place of any with its response id. */
export function withTurns(context: ChatContext, added: readonly ChatTurn[]): ChatContext {
  const isKept = (turn: ChatTurn): boolean => !added.some(({ responseId }) => responseId === turn.responseId);
  const turns = [...context.turns.filter(isKept), ...added].sort(inConversationOrder);
  return { ...context, turns, strayResults: context.strayResults?.filter(isKept) };
}

export function withBlocked(context: ChatContext, responseIds: readonly string[]): ChatContext {
  const turns = context.turns.map((turn) =>
    responseIds.includes(turn.responseId) ? { ...turn, blocked: true } : turn,
  );
  return { ...context, turns };
}

/** Puts a message and its answer back into a window that has cut some of them, whatever the window's limits. */
export function withExchange(
  window: ChatContext,
  message: ChatTurn,
  answer: readonly ChatTurn[],
): ChatContext {
  const context = withTurns(window, [message, ...answer]);
  const countIn = ({ summary, turns }: ChatContext): number =>
    countShown(summary, idsOf(turns.filter(({ id }) => id)));
  const omittedTurns = Math.max(0, window.omittedTurns - countIn(context) + countIn(window));
  return { ...context, messageId: message.responseId, omittedTurns };
}

/** Cuts a context to the window that the API would give. */
export function fitted(context: ChatContext, asked: Window): ChatContext {
  const { maxTurns, maxTokens } = limitsOf(asked);
  const newestFirst = allTurnsOf(context)
    .filter(isForModels)
    .slice(-maxTurns)
    .reverse()
    .map((turn) => ({
      turn,
      ...sizeOf(bodyOf(turn)),
      ...labelsOf(turn),
      tool_calls: turn.toolCalls ?? undefined,
    }));
  const earlier = context.summary ? { tokens: tokensOf(context.summary.text) } : undefined;
  const window = fitWindow(newestFirst, earlier, maxTokens);

  const parts = pairedUp(window.turns);
  const turns = parts.turns.map(({ turn }) => turn);
  const summary = window.summary ? context.summary : null;
  const turnCount = context.omittedTurns + countShown(context.summary, idsOf(context.turns));
  return {
    ...context,
    summary,
    turns,
    strayResults: parts.strayResults.map(({ turn }) => turn),
    omittedTurns: Math.max(0, turnCount - countShown(summary, idsOf(turns))),
  };
}

/** `time`, but after every turn in the context, even if this machine's clock is behind the server's. */
export function timeAfter({ turns }: ChatContext, time: number): number {
  return Math.max(time, ...turns.map(({ createdAt }) => Date.parse(createdAt) + 1));
}
