import { endingOf, toApiError } from "../api/errors.js";
import { sessionSource } from "../api/sessions.js";
import type { Notebook } from "./notebook.js";

/** For a conversation that nothing on the page is following. The queue can lag, so this asks the session. */
export async function dropNotesIfEnded(notebook: Notebook, sessionId: string): Promise<void> {
  if (!notebook.sessionIds().includes(sessionId)) return;
  const hasEnded = await sessionSource(sessionId)
    .overview()
    .then(
      ({ session }) => session.status === "BOT",
      (error: unknown) => endingOf(toApiError(error)) !== undefined,
    );
  if (hasEnded) notebook.drop(sessionId);
}
