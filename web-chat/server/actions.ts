// POST upload, vote and leave.

import { isMemoryError, type Upload } from "../../client/index.js";
import type { Replies, Requests } from "../protocol.js";
import { chatOf, ownerOf, type Visit } from "./visit.js";

/** Moves the files that have arrived into place, and gives an upload for each of the others. */
export function missingFiles(
  visit: Visit,
  { sessionId, messageId, files }: Requests["upload"],
): Promise<Upload[]> {
  return visit.memory.storeAttachments({
    sessionId,
    ...ownerOf(visit),
    responseId: messageId,
    files: files.map(({ id, size }) => ({ id, size })),
  });
}

export async function upload(visit: Visit, body: Requests["upload"]): Promise<Replies["upload"]> {
  await chatOf(visit, body);
  return { uploads: await missingFiles(visit, body) };
}

export async function vote(visit: Visit, body: Requests["vote"]): Promise<Replies["vote"]> {
  const chat = await chatOf(visit, body);
  await chat.annotate(body.messageId, { vote: body.vote });
  return {};
}

export async function leave(visit: Visit, body: Requests["leave"]): Promise<Replies["leave"]> {
  const { sessionId } = await chatOf(visit, body);
  const { status, handoff } = await visit.memory.session({ sessionId, ...ownerOf(visit) });
  if (status === "BOT" || !handoff?.handoffId) return {};
  await visit.memory
    .releaseHandoff({ sessionId, handoffId: handoff.handoffId, outcome: "ABANDONED" })
    .catch((error: unknown) => {
      // It has just closed in some other way.
      if (!isMemoryError(error, "HandoffConflict")) throw error;
    });
  return {};
}
