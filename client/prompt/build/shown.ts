// Which turns of a source a prompt shows, in what order, and which of them answer the message.

import { isFinal } from "../../../model/final-reply.js";
import { END } from "../../../model/keys.js";
import { isForModels } from "../../../model/window.js";
import { partsIn } from "../native/labels.js";
import { asNative } from "../native/native.js";
import type { Entry, PromptSource, PromptTurn } from "../types.js";
import { STAND_INS } from "../wording.js";
import { withNotes } from "./notes.js";

export interface Shown {
  /** The SYSTEM turns that open the conversation. */
  readonly instructions: readonly PromptTurn[];
  readonly summary: string;
  /** No turn of the conversation comes before these. */
  readonly showsTheStart: boolean;
  readonly entries: readonly Entry[];
  readonly approvals: readonly PromptTurn[];
  /** The message being answered and its answer so far, unless that is finished. */
  readonly open?: { readonly message: Entry; readonly answer: readonly Entry[] };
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

export function turnsIn(entries: readonly Entry[]): PromptTurn[] {
  return entries.flatMap(({ turn, results }) => [turn, ...results.filter((result) => result !== undefined)]);
}

export function awaitsResults(entry: Entry | undefined): boolean {
  return entry?.results.includes(undefined) ?? false;
}

/** Text that was refused never reached the customer, so the model must not think that it did. Its calls stand. */
function asSaid(turn: PromptTurn): PromptTurn[] {
  if (!turn.withheld) return [turn];
  const native = { ...asNative(turn.native), message: undefined };
  return turn.toolCalls?.length ? [{ ...turn, content: null, attachments: null, native }] : [];
}

function isApproval({ role, approval, native }: PromptTurn): boolean {
  return role === "TOOL" && (approval === true || partsIn(asNative(native))[0]?.kind === "approval");
}

/**
 * An answer that was saved after the customer wrote again goes back before their newer message, or the prompt
 * would not end on the question. The answer that is being written stays last.
 */
function withLateAnswersInPlace(turns: PromptTurn[], messageId: string | undefined): PromptTurn[] {
  let newest: PromptTurn[] = [];
  const exchanges = [newest];
  const byMessage = new Map<string | undefined, PromptTurn[]>();
  /** The exchange before the message being answered. A late answer goes there if its own message has left the window. */
  let beforeMessage: PromptTurn[] | undefined;
  for (const turn of turns) {
    const { role, responseId, replyTo } = turn;
    if (role === "USER") {
      if (messageId !== undefined && responseId === messageId) beforeMessage = newest;
      exchanges.push((newest = []));
    }
    const mayBeLate = role !== "USER" && replyTo && replyTo !== messageId;
    const exchange = mayBeLate ? (byMessage.get(replyTo) ?? beforeMessage ?? newest) : newest;
    exchange.push(turn);
    byMessage.set(responseId, exchange);
  }
  return exchanges.flat();
}

/**
 * Puts each result with its call. Ids get reused, so that is the nearest earlier call that still waits for one.
 * A call that was closed as unknown still takes the result that comes after all.
 */
function paired(turns: readonly PromptTurn[]): Entry[] {
  const entries: Entry[] = [];
  const calls: { id: string; results: Entry["results"]; at: number }[] = [];
  for (const turn of turns) {
    const same = calls.filter(({ id }) => turn.role === "TOOL" && id === turn.toolCallId);
    const call = same.find(
      ({ results, at }) => !results[at] || results[at].content === STAND_INS.missingResult,
    );
    if (call) call.results[call.at] = turn;
    // A handler that fails closes its calls, though another process may have stored the result meanwhile.
    else if (same.length === 0 || turn.content !== STAND_INS.missingResult) {
      const made = turn.toolCalls ?? [];
      const results = made.map(() => undefined);
      entries.push({ turn, results });
      calls.unshift(...made.map(({ id }, at) => ({ id, results, at })));
    }
  }
  return entries;
}

/** A SYSTEM turn that merely comes first in a window is a note from midway, and may quote a customer. */
function countInstructions(turns: readonly PromptTurn[]): number {
  const end = turns.findIndex(
    ({ role, toolCalls, attachments }) => role !== "SYSTEM" || toolCalls?.length || attachments?.length,
  );
  return end < 0 ? turns.length : end;
}

function openIn(entries: readonly Entry[], messageId: string | undefined): Shown["open"] {
  const messages = entries.filter(({ turn }) => turn.role === "USER");
  const message = messages.find(({ turn }) => messageId && turn.responseId === messageId) ?? messages.at(-1);
  if (!message) return undefined;
  const answer = entries
    .slice(entries.indexOf(message))
    .filter(
      ({ turn: { role, replyTo } }) =>
        role === "ASSISTANT" && (!replyTo || replyTo === message.turn.responseId),
    );
  return isFinal(answer.at(-1)?.turn) ? undefined : { message, answer };
}

export function shownOf(source: PromptSource): Shown {
  const { messageId, summary } = source;
  const window = windowOf(source);
  const isMessage = ({ responseId }: PromptTurn): boolean =>
    messageId !== undefined && responseId === messageId;
  const visible = window.filter((turn) => isForModels(turn) || isMessage(turn)).flatMap(asSaid);
  const approvals = visible.filter(isApproval);
  const turns = withLateAnswersInPlace(
    visible.filter((turn) => !approvals.includes(turn)),
    messageId,
  );

  // A summary of turns that are all in the window would only cost tokens, and change how the prompt begins.
  const addsSomething =
    summary && window.filter(({ id }) => id && id <= summary.throughTurnId).length < summary.turnCount;
  const showsTheStart = !addsSomething && !source.omittedTurns;
  const instructions = turns.splice(0, showsTheStart ? countInstructions(turns) : 0);
  const entries = withNotes(paired(turns), source);
  const open = openIn(entries, messageId);
  return {
    instructions,
    summary: addsSomething ? summary.text : "",
    showsTheStart,
    entries,
    approvals,
    open,
  };
}
