// One answer at a time. The message that was begun last has the floor, and only its answer may say
// anything new or start a tool. The resolvers apply these rules to META, before and after they count a turn.

import { isFinal } from "./final-reply.js";
import type { MetaItem, TurnItem, TurnLabels } from "./items.js";
import type { Optional } from "./values.js";

export type FloorState = Pick<MetaItem, "floor" | "unbegun" | "message_at">;

/** What a turn's sender says about it, beyond what is stored. */
export interface Standing {
  readonly takesFloor: boolean;
  readonly evenIfOvertaken: boolean;
  readonly evenIfHandedOff: boolean;
  /** The customer has seen its text. */
  readonly shown: boolean;
}

export type SentTurn = Standing &
  TurnLabels &
  Pick<TurnItem, "response_id" | "content" | "tool_calls" | "attachments">;

/** What the API adds to a turn that it stores only for the record. */
export type Marks = Pick<TurnLabels, "superseded" | "withheld">;

/** A session with no floor yet, or a turn that names no message, has nothing to lose. */
export function hasLostFloor(floor: Optional<string>, messageId: Optional<string>): boolean {
  return !!floor && !!messageId && floor !== messageId;
}

/** Its sender runs a tool as soon as it is stored. */
export function startsWork(turn: SentTurn): boolean {
  return (turn.tool_calls ?? []).length > 0 || !!turn.approval;
}

/** A result is never overtaken: the tool has run, and the next prompt must say so. */
export function isOvertaken(session: FloorState, turn: SentTurn): boolean {
  const needsFloor = (turn.role === "ASSISTANT" || !!turn.approval) && !turn.evenIfOvertaken;
  return needsFloor && !turn.superseded && hasLostFloor(session.floor, turn.reply_to);
}

/** A call that is overtaken after it got in must not run, so no prompt may hold it and nobody may wait for it. */
export function mustSetAside(session: FloorState, turn: SentTurn): boolean {
  return startsWork(turn) && isOvertaken(session, turn);
}

/** Text that would have been refused on its own. A final reply that got in stands. */
function mustWithhold(session: FloorState & Pick<MetaItem, "handoff">, turn: SentTurn): boolean {
  if (turn.role !== "ASSISTANT" || turn.shown || !(turn.content || turn.attachments)) return false;
  const isClaimed = session.handoff?.status === "CLAIMED";
  if (isClaimed && (turn.evenIfHandedOff || startsWork(turn))) return true;
  return turn.evenIfOvertaken && hasLostFloor(session.floor, turn.reply_to);
}

export function marksFor(session: FloorState & Pick<MetaItem, "handoff">, turn: SentTurn): Marks {
  return {
    superseded: mustSetAside(session, turn) ? true : turn.superseded,
    withheld: mustWithhold(session, turn) ? true : turn.withheld,
  };
}

export interface FloorChange {
  readonly set: FloorState;
  readonly remove: (keyof FloorState)[];
}

/** What counting a turn that is dated `time` does to the floor. */
export function changeOfFloor(session: FloorState, turn: SentTurn, time: number): FloorChange {
  if (turn.role === "USER") {
    const isNewest = time >= (session.message_at ?? 0);
    const newest = isNewest ? { message_at: time } : {};
    if (turn.takesFloor) return { set: { ...newest, floor: turn.response_id }, remove: ["unbegun"] };
    return { set: isNewest ? { ...newest, unbegun: turn.response_id } : {}, remove: [] };
  }
  const endsAnswer = isFinal({ role: turn.role, toolCalls: turn.tool_calls, partial: turn.partial_reply });
  const answersUnbegun = !!session.unbegun && !hasLostFloor(session.unbegun, turn.reply_to);
  return { set: {}, remove: endsAnswer && answersUnbegun ? ["unbegun"] : [] };
}

/** A message that was counted without the floor, as a replayed one is, takes it once when it is begun. */
export function takesFloorLate(session: FloorState, turn: SentTurn): boolean {
  return turn.takesFloor && session.unbegun === turn.response_id;
}
