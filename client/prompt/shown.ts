// Which turns of a source a prompt shows, and which of them answer the message.

import { END } from "../../model/keys.js";
import { isForModels } from "../../model/window.js";
import { prefixIn, prefixOf } from "../chat/replies.js";
import type { PromptSource, PromptTurn } from "./types.js";

export interface Shown {
  /** Oldest first, with the stray results among them. */
  readonly turns: readonly PromptTurn[];
  /** The position of the message being answered, or -1. */
  readonly messageAt: number;
  readonly summary: string;
  /** No turn of the conversation comes before these. */
  readonly showsTheStart: boolean;
}

/** A turn with no id is still on its way, and so is newer than any that has one. */
export function windowOf({ turns, strayResults }: PromptSource): PromptTurn[] {
  const merged = [...turns];
  for (const stray of strayResults ?? []) {
    if (stray.id && merged.some(({ id }) => id === stray.id)) continue;
    const next = stray.id ? merged.findIndex(({ id }) => (id ?? END) > (stray.id ?? END)) : -1;
    merged.splice(next < 0 ? merged.length : next, 0, stray);
  }
  return merged;
}

/** Such a summary would only cost tokens, and change the beginning of the prompt. */
function repeatsWindow(summary: NonNullable<PromptSource["summary"]>, window: PromptTurn[]): boolean {
  return window.filter(({ id }) => id && id <= summary.throughTurnId).length >= summary.turnCount;
}

/**
 * An answer that was saved after the customer wrote again goes back before their newer message, or the prompt
 * would not end on the question. The answer that is being written stays last.
 */
function withLateAnswersInPlace(turns: PromptTurn[], messageId: string | undefined): PromptTurn[] {
  const openPrefix = prefixOf(messageId ?? "");
  let newest: PromptTurn[] = [];
  const exchanges = [newest];
  const byPrefix = new Map<string, PromptTurn[]>();
  /** For an answer whose own message has left the window. */
  let beforeMessage: PromptTurn[] | undefined;
  for (const turn of turns) {
    const { role, responseId = "" } = turn;
    if (role === "USER") {
      if (responseId === messageId) beforeMessage = newest;
      exchanges.push((newest = []));
    }
    const prefix = prefixIn(responseId);
    const mayBeLate = role !== "USER" && prefix !== "" && prefix !== openPrefix;
    const exchange = mayBeLate ? (byPrefix.get(prefix) ?? beforeMessage ?? newest) : newest;
    exchange.push(turn);
    byPrefix.set(prefixOf(responseId), exchange);
  }
  return exchanges.flat();
}

export function shownOf(source: PromptSource): Shown {
  const window = windowOf(source);
  const isMessage = ({ responseId }: PromptTurn): boolean =>
    source.messageId !== undefined && responseId === source.messageId;
  const visible = window.filter((turn) => isForModels(turn) || isMessage(turn));
  const turns = withLateAnswersInPlace(visible, source.messageId);
  // LangChain begins with a tool's result too, and that goes on with the customer's last message.
  const named = turns.findIndex(isMessage);
  const messageAt = turns.findLastIndex(({ role }, at) => role === "USER" && (named < 0 || at <= named));
  const summary = source.summary && !repeatsWindow(source.summary, window) ? source.summary : undefined;
  return { turns, messageAt, summary: summary?.text ?? "", showsTheStart: !summary && !source.omittedTurns };
}

/** The positions of the answer's turns. The answer to a newer message may lie among them. */
export function answerOf({ turns, messageAt }: Shown): number[] {
  const otherAnswers = turns
    .filter(({ role, responseId }, at) => role === "USER" && responseId && at !== messageAt)
    .map(({ responseId = "" }) => prefixOf(responseId));
  return turns.flatMap(({ role, responseId }, at) => {
    if (at <= messageAt || (role !== "ASSISTANT" && role !== "TOOL")) return [];
    return otherAnswers.some((prefix) => responseId?.startsWith(prefix)) ? [] : [at];
  });
}
