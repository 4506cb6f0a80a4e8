// POST init: finds the visitor's conversation, or starts one, and gives the browser a token to read it.

import { isMemoryError } from "../../client/index.js";
import type { Access, Opened, Requests } from "../protocol.js";
import { isGone, ShopError } from "./refusal.js";
import { isWebSession, newTicket, setCookie, type Ticket } from "./ticket.js";
import { openChat, type Visit } from "./visit.js";

/** How far down a customer's sessions to look for one from the web chat. */
const MAX_SESSIONS_TRIED = 20;

type Verdict = "theirs" | "ended" | "another's";

/** Says whose the ticket's session is. A guest who has signed in becomes its owner here. */
async function judge({ memory, customer }: Visit, { sessionId, key }: Ticket): Promise<Verdict> {
  try {
    const { customerId: owner } = await memory.session({ sessionId });
    if (owner !== null) return owner === customer?.customerId ? "theirs" : "another's";
    if (!key) return "another's";
    if (customer) await memory.updateSession({ sessionId, customerId: customer.customerId });
    return "theirs";
  } catch (error) {
    if (isMemoryError(error, "SessionIdConflict")) return "another's";
    if (isGone(error)) return "ended";
    throw error;
  }
}

/** A signed-in customer's latest conversation, from another device or from before they signed out. */
async function resume(visit: Visit): Promise<Ticket | undefined> {
  if (!visit.customer) return undefined;
  let tried = 0;
  for await (const { sessionId } of visit.memory.customerSessions({
    customerId: visit.customer.customerId,
  })) {
    // The list can lag behind an erasure.
    if (isWebSession(sessionId) && (await judge(visit, { sessionId })) === "theirs") return { sessionId };
    if (++tried === MAX_SESSIONS_TRIED) break;
  }
  return undefined;
}

async function accessTo(visit: Visit, { sessionId }: Ticket): Promise<Access> {
  const chat = await openChat(visit, sessionId);
  const { token, expiresAt, graphqlUrl, realtimeUrl } = await chat.customerToken().catch((cause: unknown) => {
    // As when the stack was deployed without `customerChat`.
    throw isMemoryError(cause, "InvalidInput") ? new ShopError("No token", { cause }) : cause;
  });
  return { token, graphqlUrl, realtimeUrl, expiresInMs: Date.parse(expiresAt) - Date.now() };
}

function reply(
  { request, customer, ticket: given }: Visit,
  ticket: Ticket | undefined,
  opened: Opened,
): Response {
  const headers = ticket === given ? undefined : { "set-cookie": setCookie(request, ticket) };
  return Response.json({ ...opened, isGuest: !customer }, { headers });
}

async function open(visit: Visit, { start = true, pageContext }: Requests["init"]): Promise<Response> {
  const verdict = visit.ticket && (await judge(visit, visit.ticket));
  const ended = verdict === "ended";
  let ticket = verdict === "theirs" ? visit.ticket : await resume(visit);
  if (!ticket && start) {
    // Always a new key, so that one which the last person may have copied opens nothing.
    ticket = newTicket();
    const { customerId, tier } = visit.customer ?? {};
    await visit.memory.startSession({ sessionId: ticket.sessionId, customerId, tier, pageContext });
  }
  // An ended ticket stays, since its session may yet be started by messages that an outage has queued.
  if (!ticket)
    return reply(visit, ended ? visit.ticket : undefined, { sessionId: null, access: null, ended });
  return reply(visit, ticket, { sessionId: ticket.sessionId, access: await accessTo(visit, ticket), ended });
}

export function init(visit: Visit, body: Requests["init"]): Promise<Response> {
  return open(visit, body).catch((error: unknown) => {
    // In an outage the visitor may chat with no token: messages are queued, and start their session if need be.
    // A ticket with no key must wait, since only the API can say whether its session is this customer's.
    const ticket = visit.ticket ?? newTicket();
    if (!isMemoryError(error, "Unavailable") || body.start === false || !ticket.key) throw error;
    return reply(visit, ticket, { sessionId: ticket.sessionId, access: null, ended: false });
  });
}
