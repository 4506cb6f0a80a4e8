// The turns that answer one message. Each has a place, which any process arrives at by counting, and the
// first turn to be stored in a place keeps it. That is how one of two rival answers stays.

import { createHash } from "node:crypto";
import { isFinal } from "../../model/final-reply.js";
import type { TurnDraft } from "../prompt/index.js";
import { isId } from "../rules.js";
import type { ChatTurn, OutgoingTurn } from "./types.js";

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** A message's id, or its hash if it is too long to begin another id. */
function stemOf(messageId: string): string {
  return isId(`${messageId}:reply:10000`) ? messageId : hashOf(messageId);
}

export function replyPrefix(messageId: string): string {
  return `${stemOf(messageId)}:reply:`;
}

/** Places start at 1. */
export function replyId(messageId: string, place: number): string {
  return `${replyPrefix(messageId)}${place}`;
}

/** Orders two turns of one answer. Their ids differ only in the number at the end. */
export function byPlace({ responseId: a }: ChatTurn, { responseId: b }: ChatTurn): number {
  return a.length - b.length || Number(a > b) - Number(a < b);
}

/** The turns that answer a message, in their places. For turns of 1.1, the API can give only the stem as `replyTo`. */
export function answerIn<Turn extends ChatTurn>(turns: readonly Turn[], messageId: string): Turn[] {
  const names: unknown[] = [messageId, stemOf(messageId)];
  return turns.filter(({ replyTo, superseded }) => names.includes(replyTo) && !superseded).sort(byPlace);
}

/** A call that was set aside leaves a gap among the places. */
export function countPlacesTaken(turns: readonly ChatTurn[], messageId: string): number {
  const taken = new Set(turns.map(({ responseId }) => responseId));
  let count = answerIn(turns, messageId).length;
  while (taken.has(replyId(messageId, count + 1))) count += 1;
  return count;
}

export function finalReplyIn(answer: readonly ChatTurn[]): ChatTurn | undefined {
  return isFinal(answer.at(-1)) ? answer.at(-1) : undefined;
}

export function hasCalls({ toolCalls }: TurnDraft): boolean {
  return Boolean(toolCalls?.length);
}

export function isResult({ role, approval }: TurnDraft): boolean {
  return role === "TOOL" && !approval;
}

export function isToolWork(turn: TurnDraft): boolean {
  return turn.role === "TOOL" || hasCalls(turn);
}

/** The caller of a queued save goes on to show the text and run the calls, so the replay must not refuse the turn. */
export function asQueued<Turn extends OutgoingTurn>({ takesFloor, ...turn }: Turn): Turn {
  const onRecord = turn.role !== "USER" && { shown: true, evenIfOvertaken: true, evenIfHandedOff: true };
  return { ...turn, ...onRecord } as Turn;
}

/** Of an answer that lost its place, people must still see the calls, results and shown text. These get new ids. */
export function setAside(lost: readonly OutgoingTurn[]): OutgoingTurn[] {
  return lost
    .filter((turn) => hasCalls(turn) || isResult(turn) || (turn.shown && turn.role === "ASSISTANT"))
    .map(({ follows, native, opening, blocked, blocks, ...turn }) => {
      const identity = JSON.stringify([turn.responseId, turn.answerId, turn.content, turn.toolCalls]);
      const responseId = `superseded:${hashOf(identity).slice(0, 32)}`;
      // A file belongs to one response id.
      const attachments = turn.attachments?.map((file) => ({ ...file, notKept: "MISSING" as const }));
      return asQueued({ ...turn, ...(attachments && { attachments }), responseId, superseded: true });
    });
}
