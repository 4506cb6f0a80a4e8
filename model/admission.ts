// Whether a turn, or its files, still belongs in the session that it was sent to.

import {
  A_GUESTS_SESSION,
  ANOTHER_CUSTOMERS_SESSION,
  BEFORE_THE_CLEAR,
  type Failure,
  SESSION_EXPIRED,
} from "./errors.js";
import type { MetaItem } from "./items.js";
import { isExchangeRewound, isTimeRewound, REWOUND } from "./rewinds.js";

/** What the sender says of its turn, and of the session that it takes this to be. */
export interface Sending {
  readonly responseId: string;
  readonly replyTo?: string;
  readonly customerId?: string;
  readonly asGuest?: boolean;
  readonly sessionCreatedAt?: number;
  /** When the turn's exchange began, so that a clear or a rewind since then refuses the turn. */
  readonly since: number;
}

export function whyNotItsSession(meta: MetaItem, sent: Sending): Failure | undefined {
  const since = sent.since;
  const owner = meta.customer_id;
  if (sent.customerId && owner !== sent.customerId)
    return owner ? ANOTHER_CUSTOMERS_SESSION : A_GUESTS_SESSION;
  if (sent.sessionCreatedAt && sent.sessionCreatedAt !== meta.created_at) return SESSION_EXPIRED;
  // A guest's queued turn can arrive when the session already has a customer. It is accepted if it
  // dates from before the sign-in, or from before the customer started the session.
  if (sent.asGuest && owner && since >= (meta.signed_in_at ?? meta.created_at))
    return ANOTHER_CUSTOMERS_SESSION;
  if (since < (meta.cleared_at ?? 0)) return BEFORE_THE_CLEAR;
  const isRewound =
    isTimeRewound(meta, since) ||
    isExchangeRewound(meta, sent.responseId, since) ||
    isExchangeRewound(meta, sent.replyTo ?? "", since) ||
    since < (meta.rewound_before ?? 0);
  return isRewound ? REWOUND : undefined;
}
