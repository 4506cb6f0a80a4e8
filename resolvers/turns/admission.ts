// Whether a session, as it was just read, takes a turn.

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
  // A retry is dated by its caller, who may not know when the turn before it was stored.
  const previous = turn.turns?.[0];
  return previous ? Math.max(date, timeOf(turnIdOf(previous)) + 1) : date;
}

/** A reply belongs to the conversation as it was when its exchange began. */
function whyNotItsSession(turn: Arrival): Failure | undefined {
  const meta = turn.meta;
  const date = dateOf(turn);
  const since = Math.min(date, turn.begunAt ?? date);
  const owner = meta.customer_id;
  if (turn.customerId && owner !== turn.customerId)
    return owner ? ANOTHER_CUSTOMERS_SESSION : A_GUESTS_SESSION;
  if (turn.sessionCreatedAt && turn.sessionCreatedAt !== meta.created_at) return SESSION_EXPIRED;
  // A guest's queued turn can arrive after the sign-in, or after the customer's turn that started the session.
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

/** The fields of a request go on after one fails, so each turn of an answer checks the one before it. */
function whyNotItsAnswer(turn: Arrival): Failure | undefined {
  if (!turn.soughtResponseId) return undefined;
  const previous = turn.turns?.[0];
  if (!previous) return notStoredYet("the turn that this one follows");
  return previous.answer_id === turn.header.answer_id ? undefined : ANOTHER_ANSWER;
}

export function whyRefused(turn: Arrival): Failure | undefined {
  return whyNotItsSession(turn) ?? whyNotItsAnswer(turn);
}

/** A retry of a turn that got in earlier is still let through, so that it can finish. */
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
