// A reply's response id comes from its message's id and its position, so any process arrives at the same.

import { createHash } from "node:crypto";
import type { TurnDraft } from "../prompt/types.js";
import { isId } from "../rules.js";
import type { ChatTurn, DatedTurn } from "./types.js";

export { isFinal } from "../../model/final-reply.js";

function hashOf(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

export function prefixOf(messageId: string): string {
  return `${isId(`${messageId}:reply:10000`) ? messageId : hashOf(messageId)}:reply:`;
}

/** The prefix of a reply's response id. It is empty for any other id. */
export function prefixIn(responseId: string): string {
  return /^(.*:reply:)\d+$/s.exec(responseId)?.[1] ?? "";
}

/** Positions start at 1. */
export function replyId(messageId: string, position: number): string {
  return `${prefixOf(messageId)}${position}`;
}

/** 0 if `responseId` is not that of a reply to the message. */
export function positionIn(messageId: string, responseId: string): number {
  const prefix = prefixOf(messageId);
  return (responseId.startsWith(prefix) && Number(responseId.slice(prefix.length))) || 0;
}

/** Whether two response ids are those of replies to one message. */
function isSameAnswer(one: string, another: string): boolean {
  return prefixIn(one) !== "" && prefixIn(one) === prefixIn(another);
}

/** The turns that answer a message, by position. */
export function answerIn(turns: readonly ChatTurn[], messageId: string): ChatTurn[] {
  const positionOf = ({ responseId }: ChatTurn): number => positionIn(messageId, responseId);
  return turns.filter((turn) => positionOf(turn) > 0).sort((a, b) => positionOf(a) - positionOf(b));
}

/**
 * `turns` without the queued ones that `rivals` rule out: an answer that has lost a place to another, and a
 * turn that a stored answer has already gone past.
 */
export function withoutOvertaken(turns: readonly ChatTurn[], rivals: readonly ChatTurn[]): ChatTurn[] {
  const positionOf = ({ responseId }: ChatTurn): number =>
    Number(responseId.slice(prefixIn(responseId).length));
  const authorOf = ({ answerId, content }: ChatTurn): unknown => answerId ?? content;
  const held = new Map(rivals.map((rival) => [rival.responseId, rival]));
  const lost = turns.filter(
    (turn) => !turn.id && authorOf(held.get(turn.responseId) ?? turn) !== authorOf(turn),
  );
  const isOvertaken = (turn: ChatTurn): boolean => {
    const isOfItsAnswer = ({ responseId }: ChatTurn): boolean => isSameAnswer(responseId, turn.responseId);
    const isPassed = rivals.some(
      (rival) => rival.id && isOfItsAnswer(rival) && positionOf(rival) > positionOf(turn),
    );
    return lost.some(isOfItsAnswer) || (isPassed && !held.has(turn.responseId));
  };
  return turns.filter((turn) => turn.id || !isOvertaken(turn));
}

/** The `turns` that `held` lacks, and has not ruled out. */
export function missingFrom(held: readonly ChatTurn[], turns: readonly ChatTurn[]): ChatTurn[] {
  const heldIds = new Set(held.map(({ responseId }) => responseId));
  return withoutOvertaken(turns, held).filter(({ responseId }) => !heldIds.has(responseId));
}

export function isToolWork({ role, toolCalls }: TurnDraft): boolean {
  return role === "TOOL" || Boolean(toolCalls?.length);
}

/** What is kept of an answer that lost to another: its calls and results, under ids of their own. */
export function setAside(lost: readonly DatedTurn[]): DatedTurn[] {
  return lost.filter(isToolWork).map(({ follows, native, opening, blocked, ...turn }) => {
    const identity = JSON.stringify([turn.responseId, turn.answerId, turn.content, turn.toolCalls]);
    const responseId = `superseded:${hashOf(identity).slice(0, 32)}`;
    // A file belongs to one response id.
    const attachments = turn.attachments?.map((file) => ({ ...file, notKept: "MISSING" as const }));
    return {
      ...turn,
      ...(attachments && { attachments }),
      responseId,
      superseded: true,
      evenIfHandedOff: true,
    };
  });
}
