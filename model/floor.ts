// One answer at a time. When a customer sends two messages in quick succession, two handlers answer
// at once. The message whose exchange began last "has the floor": only its answer may say anything
// new or call a tool, and the other answer is "overtaken". The resolvers apply these rules to META,
// before and after they count a turn.

import { isFinal } from "./final-reply.js";
import type { MetaItem, TurnItem, TurnLabels } from "./items.js";
import { turnIdOf } from "./keys.js";
import { countOf, tailOf } from "./turn-id.js";
import type { Optional } from "./values.js";

export type FloorState = Pick<MetaItem, "floor" | "unbegun" | "message_at">;

/** The flags of an append that bear on the floor. They are not stored. */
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

/** The labels that the API puts on a turn that it keeps only for the record. */
export type Marks = Pick<TurnLabels, "superseded" | "withheld">;

/**
 * Whether another message has the floor. False if none has it yet, or if the turn answers no
 * message.
 */
export function hasLostFloor(floor: Optional<string>, messageId: Optional<string>): boolean {
  return !!floor && !!messageId && floor !== messageId;
}

/** Whether the sender will run a tool as soon as this turn is stored. */
export function startsWork(turn: SentTurn): boolean {
  return (turn.tool_calls ?? []).length > 0 || !!turn.approval;
}

/** A tool's result is never overtaken: the tool has run, and the next prompt must say so. */
export function isOvertaken(session: FloorState, turn: SentTurn): boolean {
  const needsFloor = (turn.role === "ASSISTANT" || !!turn.approval) && !turn.evenIfOvertaken;
  return needsFloor && !turn.superseded && hasLostFloor(session.floor, turn.reply_to);
}

/**
 * Whether a tool call must be marked `superseded`, because its message has lost the floor. The tool
 * will not run, so no prompt may show the call and no handler may wait for its result.
 */
export function mustSetAside(session: FloorState, turn: SentTurn): boolean {
  return startsWork(turn) && isOvertaken(session, turn);
}

function hasUnseenText(turn: SentTurn): boolean {
  return turn.role === "ASSISTANT" && !turn.shown && !!(turn.content || turn.attachments);
}

/**
 * Whether the bot's text is stored but kept from the customer: an agent has claimed the session or
 * the answer was overtaken, and the turn got in only by an `evenIf…` flag or beside a tool call.
 * Text that the customer has already seen is never withheld.
 */
function mustWithhold(session: FloorState & Pick<MetaItem, "handoff">, turn: SentTurn): boolean {
  if (!hasUnseenText(turn)) return false;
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

/** Whether the turn is stored as `unseen`. Only a call is judged again after it is stored. */
export function isUnseen(turn: SentTurn): boolean {
  return hasUnseenText(turn) && startsWork(turn);
}

/**
 * Whether a stored turn's text may still be refused, so that the customer must not get it. A call is
 * stored, then counted, and only then marked if it lost a race. So its text waits for the count, and
 * is never given if a claim or another message came before that, whether or not the mark is there yet.
 */
export function awaitsVerdict(meta: MetaItem, turn: TurnItem): boolean {
  if (!turn.unseen) return false;
  const turnId = turnIdOf(turn);
  const firstListed = meta.turn_count - meta.recent.length;
  const place = [...meta.recent].indexOf(tailOf(turnId));
  // Either it has not been counted, or that was too long ago for `recent` to list it.
  if (place < 0) return countOf(turnId) >= firstListed;
  const isStopped = meta.handoff?.status === "CLAIMED" || hasLostFloor(meta.floor, turn.reply_to);
  return isStopped && firstListed + place >= (meta.moved_after ?? 0);
}

export interface FloorChange {
  readonly set: FloorState;
  readonly remove: (keyof FloorState)[];
  readonly moves: boolean;
}

/** What counting a turn that is dated `time` does to the floor. */
export function changeOfFloor(session: FloorState, turn: SentTurn, time: number): FloorChange {
  if (turn.role === "USER") {
    const isNewest = time >= (session.message_at ?? 0);
    const newest = isNewest ? { message_at: time } : {};
    if (turn.takesFloor)
      return { set: { ...newest, floor: turn.response_id }, remove: ["unbegun"], moves: true };
    return { set: isNewest ? { ...newest, unbegun: turn.response_id } : {}, remove: [], moves: false };
  }
  const endsAnswer = isFinal({ role: turn.role, toolCalls: turn.tool_calls, partial: turn.partial_reply });
  const answersUnbegun = !!session.unbegun && !hasLostFloor(session.unbegun, turn.reply_to);
  return { set: {}, remove: endsAnswer && answersUnbegun ? ["unbegun"] : [], moves: false };
}

/**
 * A message that was stored without taking the floor, as one from the write-behind queue is, takes
 * the floor when a handler later begins its exchange. That happens only once.
 */
export function takesFloorLate(session: FloorState, turn: SentTurn): boolean {
  return turn.takesFloor && session.unbegun === turn.response_id;
}
