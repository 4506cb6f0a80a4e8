// POST upload, vote, rate, leave and end.

import { isMemoryError, type Session, type Upload } from "../../client/index.js";
import { isForCustomer } from "../../model/customer-view.js";
import type { Replies, Requests } from "../protocol.js";
import type { ChatHandlerOptions } from "./options.js";
import { logError, Refusal, refusalOf } from "./refusal.js";
import { setCookie } from "./ticket.js";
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

async function sessionOf(visit: Visit, shown: { readonly sessionId: string }): Promise<Session> {
  const { sessionId } = await chatOf(visit, shown);
  return visit.memory.session({ sessionId, ...ownerOf(visit) });
}

export async function vote(visit: Visit, body: Requests["vote"]): Promise<Replies["vote"]> {
  const { sessionId } = await sessionOf(visit, body);
  const ids = { sessionId, responseId: body.messageId };
  const turn = await visit.memory.turn(ids);
  if (!turn || turn.role === "USER" || !isForCustomer(turn))
    throw new Refusal("invalid", "messageId must name a reply that the customer can see.");
  await visit.memory.annotateTurn({ ...ids, annotations: { vote: body.vote } });
  return {};
}

export async function rate(
  visit: Visit,
  { sessionId, ...rating }: Requests["rate"],
): Promise<Replies["rate"]> {
  const chat = await chatOf(visit, { sessionId });
  await chat.rateHandoff(rating).catch((error: unknown) => {
    throw isMemoryError(error, "HandoffConflict") ? new Refusal("invalid", error.message) : error;
  });
  return {};
}

export async function leave(visit: Visit, body: Requests["leave"]): Promise<Replies["leave"]> {
  const { sessionId, status, handoff } = await sessionOf(visit, body);
  if (status === "BOT" || !handoff?.handoffId) return {};
  await visit.memory
    .releaseHandoff({ sessionId, handoffId: handoff.handoffId, outcome: "ABANDONED" })
    .catch((error: unknown) => {
      // It has just closed in some other way.
      if (!isMemoryError(error, "HandoffConflict")) throw error;
    });
  return {};
}

/** Takes away a guest's cookie, which is the only way to their conversation. Nothing stored is removed. */
export async function end(
  visit: Visit,
  body: Requests["end"],
  { onError = logError }: ChatHandlerOptions,
): Promise<Response> {
  await chatOf(visit, body);
  if (visit.customer)
    throw new Refusal("invalid", "Only a guest can end a conversation. A customer signs out.");
  // No agent should wait for someone who has gone, but an outage must not leave the chat to the next person.
  await leave(visit, body).catch((error: unknown) => refusalOf(error, onError));
  return Response.json({}, { headers: { "set-cookie": setCookie(visit.request, undefined) } });
}
