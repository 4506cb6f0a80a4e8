// Whether a session, as it was just read, accepts a turn.

import { whyNotItsSession } from "../../model/admission.js";
import { digits } from "../../model/digits.js";
import { type Failure, HANDED_OFF, invalidInput, notStoredYet, OVERTAKEN } from "../../model/errors.js";
import { isOvertaken } from "../../model/floor.js";
import { turnIdOf } from "../../model/keys.js";
import { isTimeRewound, REWOUND } from "../../model/rewinds.js";
import { turnLimitFor } from "../../model/rules.js";
import { timeOf } from "../../model/turn-id.js";
import type { WithMeta } from "../sessions/stash.js";
import { sentTurn } from "./sent.js";
import type { NewTurn, Texts } from "./stash.js";

const ANOTHER_ANSWER: Failure = {
  type: "ResponseIdConflict",
  reason: "ANOTHER_ANSWER",
  message: "The turn that this one follows belongs to another answer, which stays.",
};

/** A new turn, its session, and in `turns` the turn that it follows, if that is stored. */
export type Arrival = NewTurn & WithMeta & Partial<Texts>;

export function dateOf(turn: Arrival): number {
  const meta = turn.meta;
  const afterRewind = (meta.rewinds?.[0]?.at ?? -1) + 1;
  const date =
    turn.createdAt ?? Math.max(turn.receivedAt, meta.updated_at, meta.cleared_at ?? 0, afterRewind);
  // Always after the turn that it follows. A caller that dates its own turn may not know when that
  // one was stored.
  const previous = turn.turns?.[0];
  return previous ? Math.max(date, timeOf(turnIdOf(previous)) + 1) : date;
}

/**
 * GraphQL runs a request's later mutations even after one fails, so each turn of an answer checks
 * that the one before it was stored.
 */
function whyNotItsAnswer(turn: Arrival): Failure | undefined {
  if (!turn.soughtResponseId) return undefined;
  const previous = turn.turns?.[0];
  if (!previous) return notStoredYet("the turn that this one follows");
  return previous.answer_id === turn.header.answer_id ? undefined : ANOTHER_ANSWER;
}

export function whyRefused(turn: Arrival): Failure | undefined {
  const date = dateOf(turn);
  const failure = whyNotItsSession(turn.meta, {
    responseId: turn.header.response_id,
    replyTo: turn.header.reply_to,
    customerId: turn.customerId,
    asGuest: turn.asGuest,
    sessionCreatedAt: turn.sessionCreatedAt,
    since: Math.min(date, turn.begunAt ?? date),
  });
  return failure ?? (isTimeRewound(turn.meta, date) ? REWOUND : whyNotItsAnswer(turn));
}

/**
 * Why the session takes no new turn like this one. `fixTurnId` still lets through the retry of a
 * turn that was accepted earlier, so that the retry can finish.
 */
export function whyNoNewTurn(turn: Arrival): Failure | undefined {
  const handoff = turn.meta.handoff;
  const isDuringClaim = handoff?.status === "CLAIMED" && dateOf(turn) >= (handoff.claimed_at ?? 0);
  const isTheBots = turn.header.role === "ASSISTANT" || !!turn.header.approval;
  if (isTheBots && isDuringClaim && !turn.standing.evenIfHandedOff) return HANDED_OFF;
  if (isOvertaken(turn.meta, sentTurn(turn))) return OVERTAKEN;
  const limit = turnLimitFor(turn.header.role);
  if (turn.meta.turn_count < limit) return undefined;
  const demand = `names a session with ${digits(limit)} turns. Start a new one`;
  return { ...invalidInput("sessionId", demand), reason: "SESSION_FULL" };
}
