import type { Handoff } from "../../../../model/api.js";
import { toApiError } from "../../api/errors.js";
import { customerSessions } from "../../api/privacy.js";
import { readSession } from "../../api/sessions.js";
import { isNearMatch, respellingsOf } from "../ids.js";

async function isInUse(id: string): Promise<boolean> {
  try {
    return (await customerSessions(id, null)).items.length > 0 || !!(await readSession(id));
  } catch (error) {
    const { type } = toApiError(error);
    if (type !== "SessionExpired" && type !== "SessionNotFound" && type !== "InvalidInput") throw error;
    return type === "SessionExpired";
  }
}

/** The other ids that `typed` could be taken for: its likeliest respellings, and any in the queue. */
export async function nearMatchesOf(typed: string, queue: readonly Handoff[]): Promise<string[]> {
  const queued = queue.flatMap(({ customerId, sessionId }) => [customerId ?? sessionId, sessionId]);
  const respelled = await Promise.all(
    respellingsOf(typed).map(async (id) => ((await isInUse(id)) ? [id] : [])),
  );
  return [...new Set([...respelled.flat(), ...queued.filter((id) => isNearMatch(typed, id))])];
}
