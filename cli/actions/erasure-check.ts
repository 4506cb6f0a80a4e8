// Keeps an import from bringing back what an erasure removed.

import { isMemoryError, type Erasure, type MemoryClient } from "../../client/index.js";
import { BadRecord, type Conversation } from "../files/conversation.js";

/**
 * Whether the conversation is sure to have come after the erasure. An export says when the API last
 * wrote to the session. Any other file could join old messages to new ones, so its first message's
 * time decides.
 */
function cameAfter({ completedAt }: Erasure, { updatedAt, turns }: Conversation): boolean {
  const date = updatedAt ?? turns[0]?.createdAt;
  return completedAt !== null && date !== undefined && Date.parse(date) > Date.parse(completedAt);
}

export class ErasureCheck {
  /** The caller lacks the privacy grant, so every conversation passes. */
  isForbidden = false;

  constructor(private readonly memory: MemoryClient) {}

  async refuseIfErased(conversation: Conversation): Promise<void> {
    for (const [subject, erasures] of await this.#erasuresOf(conversation)) {
      const erasure = erasures.find((each) => !cameAfter(each, conversation));
      if (!erasure) continue;
      throw new BadRecord(
        `Skipped, since its ${subject} was erased at ${erasure.requestedAt} (erasure ${erasure.erasureId}). ` +
          "Pass --include-erased to import it all the same.",
      );
    }
  }

  async #erasuresOf({ customerId, sessionId }: Conversation): Promise<[string, readonly Erasure[]][]> {
    if (this.isForbidden) return [];
    try {
      const [customer, session] = await Promise.all([
        customerId ? this.memory.erasures({ customerId }) : [],
        this.memory.sessionErasures({ sessionId }),
      ]);
      return Object.entries({ customer, session });
    } catch (error) {
      if (!isMemoryError(error, "Unauthorized")) throw error;
      this.isForbidden = true;
      return [];
    }
  }
}
