import { isFinal } from "../../model/final-reply.js";
import type { ChatContext } from "./types.js";

export const STARTING_FRESH = "I can't reach our earlier messages right now, so I'm starting fresh.";
export const EXPIRED = "Our earlier conversation has expired, so I'm starting fresh.";

/** The session replaced an expired one, and no reply has said so. In a burst, the first message may get no reply. */
export function isExpiryUntold({ session, summary, omittedTurns, turns, messageId }: ChatContext): boolean {
  const hasReply = turns.some(
    (turn) => turn.role === "AGENT" || (isFinal(turn) && turn.replyTo !== messageId),
  );
  return Boolean(session?.restarted) && !summary && omittedTurns === 0 && !hasReply;
}
