// What the memory itself says to a customer. None of it is stored, or put in a prompt.

import { isForCustomer } from "../../model/customer-view.js";
import { isFinal } from "../../model/final-reply.js";
import type { ChatContext, ChatTurn } from "./types.js";

export const STARTING_FRESH = "I can't reach our earlier messages right now, so I'm starting fresh.";
export const EXPIRED = "Our earlier conversation has expired, so I'm starting fresh.";
const CANNOT_HELP = "Sorry, I can't help with that.";

/** A final reply's text, to send to the customer. If a filter left none that they may read, they are told so. */
export function textToSend(reply: ChatTurn): string {
  const text = isForCustomer(reply) ? (reply.content ?? "") : "";
  return reply.blocked && text.trim() === "" ? CANNOT_HELP : text;
}

/** The session replaced an expired one, and no reply has said so. In a burst, the first message may get no reply. */
export function isExpiryUntold({ session, summary, omittedTurns, turns, messageId }: ChatContext): boolean {
  const hasReply = turns.some(
    (turn) => turn.role === "AGENT" || (isFinal(turn) && turn.replyTo !== messageId),
  );
  return Boolean(session?.restarted) && !summary && omittedTurns === 0 && !hasReply;
}
