// Brings an agent's replies to a channel that has no browser, such as a messaging app. It handles the bus's
// events, and keeps nothing: the cursor is in the session's state.

import { type HandoffEvent, isMemoryError, type MemoryClient, type Updates } from "manga-memory/client";

/** The way to a customer. A turn can be sent twice, and is known by its id. */
export interface Channel {
  send(
    recipient: { sessionId: string; customerId?: string },
    news: Omit<Updates, "cursor" | "more">,
  ): void | Promise<void>;
}

async function passOn(memory: MemoryClient, channel: Channel, { detail }: HandoffEvent): Promise<void> {
  const { sessionId, customerId, handoff, state } = await memory.session({ sessionId: detail.sessionId });
  // A later handoff has events of its own, and the id may even be another customer's by now.
  if (handoff?.handoffId !== detail.handoffId) return;

  const recipient = { sessionId, customerId: customerId ?? undefined };
  const chat = await memory.open(recipient);
  let after = (state as { relayed?: string } | null)?.relayed;
  for (let hasMore = true; hasMore;) {
    const { turns, cursor, more, ...standing } = await chat.updates({ after });
    await channel.send(recipient, { ...standing, turns: turns.filter(({ role }) => role === "AGENT") });
    // Only now: after a failure the event comes again, and so do these turns.
    if (cursor !== after) await chat.setState({ relayed: cursor });
    [after, hasMore] = [cursor, more];
  }
}

/** Throws when the event should be sent again, as Lambda does by itself. */
export async function relay(memory: MemoryClient, channel: Channel, event: HandoffEvent): Promise<void> {
  try {
    await passOn(memory, channel, event);
  } catch (error) {
    if (!isMemoryError(error, "SessionNotFound", "SessionExpired")) throw error;
  }
}
