import { isMemoryError, type MemoryClient } from "../../client/index.js";
import { waiting, type WaitingConversation } from "./waiting.js";

async function seed(
  memory: MemoryClient,
  { session, turns, reason, priority }: WaitingConversation,
): Promise<void> {
  const { sessionId, handoff } = await memory.startSession(session);
  if (handoff) return;
  for (const [position, turn] of turns.entries()) {
    await memory.appendTurn({ ...turn, sessionId, responseId: `demo-${position}` });
  }
  await memory.requestHandoff({ sessionId, reason, priority });
}

/** Fills the console's queue. The ids are fixed, so a restart adds nothing until the sessions have expired. */
export async function seedQueue(memory: MemoryClient): Promise<void> {
  for (const conversation of waiting) {
    await seed(memory, conversation).catch((error: unknown) => {
      // The session has been erased, or its guest signed in, since an earlier run.
      if (!isMemoryError(error, "SessionNotFound", "SessionIdConflict")) throw error;
    });
  }
}
