// Whether a session, as it was just read, accepts a turn.

import { digits } from "../../model/digits.js";
import {
  A_GUESTS_SESSION,
  ANOTHER_CUSTOMERS_SESSION,
  BEFORE_THE_CLEAR,
  type Failure,
  HANDED_OFF,
  invalidInput,
  notStoredYet,
  OVERTAKEN,
  SESSION_EXPIRED,
} from "../../model/errors.js";
import { isOvertaken } from "../../model/floor.js";
import { turnIdOf } from "../../model/keys.js";
import { isExchangeRewound, isTimeRewound, REWOUND } from "../../model/rewinds.js";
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

/** Judges a reply by when its exchange began, so that a clear or a rewind since then refuses it. */
function whyNotItsSession(turn: Arrival): Failure | undefined {
  const meta = turn.meta;
  const date = dateOf(turn);
  const since = Math.min(date, turn.begunAt ?? date);
  const owner = meta.customer_id;
  if (turn.customerId && owner !== turn.customerId)
    return owner ? ANOTHER_CUSTOMERS_SESSION : A_GUESTS_SESSION;
  if (turn.sessionCreatedAt && turn.sessionCreatedAt !== meta.created_at) return SESSION_EXPIRED;
  // A guest's queued turn can arrive when the session already has a customer. It is accepted if it
  // dates from before the sign-in, or from before the customer started the session.
  if (turn.asGuest && owner && since >= (meta.signed_in_at ?? meta.created_at))
    return ANOTHER_CUSTOMERS_SESSION;
  if (since < (meta.cleared_at ?? 0)) return BEFORE_THE_CLEAR;
  const isRewound =
    isTimeRewound(meta, date) ||
    isTimeRewound(meta, since) ||
    isExchangeRewound(meta, turn.header.response_id, since) ||
    isExchangeRewound(meta, turn.header.reply_to ?? "", since) ||
    since < (meta.rewound_before ?? 0);
  return isRewound ? REWOUND : undefined;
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
  return whyNotItsSession(turn) ?? whyNotItsAnswer(turn);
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
