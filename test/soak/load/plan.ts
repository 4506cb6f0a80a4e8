// What each session will do. The seed fixes this; how sessions and faults interleave is up to the machine.

import { tagFor } from "../ledger.js";
import { type Random, randomFor } from "../random.js";
import type { Settings } from "../settings.js";

export interface ExchangePlan {
  readonly messageId: string;
  readonly text: string;
  readonly replies: readonly { role: "ASSISTANT" | "TOOL"; content: string }[];
  /** The session's partition is throttled from this call to the end of the exchange. */
  readonly outageFrom?: "begin" | "save";
  /** Another process saves the final reply. */
  readonly isResumed: boolean;
  readonly comesAgain: boolean;
  readonly endsInHandoff: boolean;
}

export type Episode =
  "rewind" | "clear" | "redaction" | "signIn" | "expiry" | "rivals" | "overtaken" | "burst" | "burstInOutage";

export interface SessionPlan {
  readonly sessionId: string;
  readonly customerId?: string;
  readonly exchanges: readonly ExchangePlan[];
  readonly isWatched: boolean;
  /** Requested while the exchange at this position is under way. */
  readonly erasure?: { readonly of: "customer" | "session"; readonly during: number };
  /** Played after the exchange at this position. A session that expires does so before its first. */
  readonly episode?: { readonly kind: Episode; readonly after: number };
}

/** By the session's index. The gaps are the sessions that may be erased, and every tenth is a long one. */
// prettier-ignore
const EPISODES: (Episode | undefined)[] = [
  "rewind", "clear", "redaction", undefined, "signIn", "rivals", "expiry", "rivals", undefined, "rewind",
  "overtaken", "rewind", "expiry", undefined, "signIn", "rewind", "clear", "rivals", undefined, "redaction",
  "burst", "burst", "burstInOutage", undefined, "burst", "burst", "burstInOutage", "burst", undefined, "burst",
];

const SENTENCES = [
  "Is volume 12 in stock?",
  "第3巻はいつ届きますか。",
  'Order #4471, "Monster" 📚',
  "a\\b\n",
];
/** Enough sentences to be stored gzipped. */
const LONG_TEXT = 400;

function textOf(sessionId: string, label: string, random: Random) {
  const sentences = random.chance(0.03) ? LONG_TEXT : random.between(1, 8);
  return `${tagFor(sessionId, label)} ${random.oneOf(SENTENCES).repeat(sentences)}`;
}

function planExchange(sessionId: string, position: number, endsInHandoff: boolean, random: Random) {
  // Every session uses the same ids, so that a key that left out the session would show.
  const messageId = `m${position}`;
  const usesTool = random.chance(0.15);
  const roles = usesTool ? (["ASSISTANT", "TOOL", "ASSISTANT"] as const) : (["ASSISTANT"] as const);
  return {
    messageId,
    text: textOf(sessionId, messageId, random),
    replies: roles.map((role, step) => ({
      role,
      content: textOf(sessionId, `${messageId}.${step}`, random),
    })),
    outageFrom: random.chance(0.12) ? random.oneOf(["begin", "save"] as const) : undefined,
    isResumed: usesTool && random.chance(0.6),
    comesAgain: !usesTool && random.chance(0.12),
    endsInHandoff,
  } satisfies ExchangePlan;
}

/** Kinds of session take turns by `index`, so that a short run has them all. */
function planSession(index: number, customerId: string | undefined, isLast: boolean, settings: Settings) {
  const sessionId = `s${String(index).padStart(6, "0")}`;
  const random = randomFor(settings.seed, sessionId);
  const length = index % 10 === 9 ? 3 * settings.exchanges : random.between(1, settings.exchanges);
  const isErased = isLast && index % 5 === 3;
  const handoffAt = !isErased && index % 7 === 2 ? random.between(0, length - 1) : -1;
  const exchanges = Array.from({ length: isErased ? length + 1 : length }, (_, position) =>
    planExchange(sessionId, position, position === handoffAt, random),
  );
  const of = customerId && index % 15 !== 8 ? "customer" : "session";
  const erasure = isErased ? ({ of, during: random.between(0, length - 1) } as const) : undefined;
  const kind = EPISODES[index % EPISODES.length];
  const episode = kind && { kind, after: random.between(0, length - 1) };
  return {
    sessionId,
    customerId,
    exchanges,
    isWatched: index % 4 === 1,
    erasure,
    episode,
  } satisfies SessionPlan;
}

/** A visit is a guest's session, or a customer's one or two, of which only the last meets an erasure. */
export function planVisits(settings: Settings): SessionPlan[][] {
  const random = randomFor(settings.seed, "visits");
  const visits = [];
  for (let index = 0; index < settings.sessions;) {
    const customerId = random.chance(0.75) ? `customer-${String(index).padStart(6, "0")}` : undefined;
    const count = customerId && index + 1 < settings.sessions && random.chance(0.3) ? 2 : 1;
    visits.push(
      Array.from({ length: count }, (_, nth) =>
        planSession(index++, customerId, nth === count - 1, settings),
      ),
    );
  }
  return visits;
}
