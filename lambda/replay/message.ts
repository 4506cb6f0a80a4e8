// Reads a message of the write-behind queue, from any release.

import { asQueued } from "../../client/exchange/answer.js";
import type { OutgoingTurn } from "../../client/exchange/types.js";
import { isRecord, parseObject } from "../../client/json.js";
import { MESSAGE_VERSION, type Parcel } from "../../client/outage/queue.js";
import { isId } from "../../client/rules.js";
import { replyToOf } from "../../model/reply-to.js";

export class UnreadableMessage extends Error {
  override readonly name = "UnreadableMessage";
}

function isTime(value: unknown): boolean {
  return typeof value === "string" && !Number.isNaN(Date.parse(value));
}

function isTurn(turn: unknown): boolean {
  return isRecord(turn) && isTime(turn.createdAt) && typeof turn.responseId === "string";
}

/**
 * Version 1 held one turn, and its replies did not say when their exchange began. Version 2 listed what to
 * block beside the turns. Neither named a reply's message, or said that the customer had seen it.
 */
function upgraded({ block, ...parcel }: Parcel & { readonly block?: readonly string[] }): Parcel {
  const upgrade = (turn: OutgoingTurn): OutgoingTurn =>
    turn.role === "USER" ? turn : asQueued({ begunAt: parcel.begunAt, replyTo: replyToOf(turn), ...turn });
  const turns = parcel.turns.map((turn, at) =>
    upgrade(at === 0 && block ? { ...turn, blocks: block } : turn),
  );
  return { ...parcel, earlier: parcel.earlier.map(upgrade), turns };
}

/** Checks what a replay itself relies on. The API checks the rest. */
export function parseMessage(body: string): Parcel {
  const message = parseObject(body) ?? {};
  const { v, session, begunAt, expiresAt, earlier = [] } = message;
  const turns = v === 1 ? [message.turn] : message.turns;
  const isReadable =
    (v === 1 || v === 2 || v === MESSAGE_VERSION) &&
    isRecord(session) &&
    isId(session.sessionId) &&
    [turns, earlier].every((list) => Array.isArray(list) && list.every(isTurn)) &&
    [begunAt, expiresAt ?? begunAt].every(isTime);
  if (!isReadable) throw new UnreadableMessage();
  const parcel = { ...message, earlier, turns } as unknown as Parcel;
  return v === MESSAGE_VERSION ? parcel : upgraded(parcel);
}
