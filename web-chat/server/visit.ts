// Whose a request is: the customer from the shop's sign-in, and the conversation from the cookie.

import type { Chat, MemoryClient } from "../../client/index.js";
import { isGiven } from "../../model/values.js";
import type { ChatHandlerOptions, Customer } from "./options.js";
import { conversationChanged, ShopError } from "./refusal.js";
import { type Ticket, ticketOf } from "./ticket.js";

export interface Visit {
  readonly request: Request;
  readonly memory: MemoryClient;
  readonly customer: Customer | undefined;
  readonly ticket: Ticket | undefined;
}

export async function visitOf(request: Request, options: ChatHandlerOptions): Promise<Visit | Response> {
  try {
    const who = await options.identify?.(request);
    if (who instanceof Response) return who;
    const customer = typeof who === "string" ? { customerId: who } : (who ?? undefined);
    // Taken for a guest, a signed-in customer would leave their conversation to the next person.
    if (isGiven(customer) && (typeof customer.customerId !== "string" || customer.customerId === ""))
      throw new TypeError("identify must give a customer's id as a string, { customerId }, or nothing.");
    return { request, memory: options.memory, customer, ticket: ticketOf(request) };
  } catch (cause) {
    throw new ShopError("identify failed", { cause });
  }
}

/** The arguments that make the API refuse a session of anyone else's. */
export function ownerOf({ customer }: Visit): { customerId: string } | { asGuest: true } {
  return customer ? { customerId: customer.customerId } : { asGuest: true };
}

export function openChat({ memory, customer }: Visit, sessionId: string): Promise<Chat> {
  return memory.open({ sessionId, customerId: customer?.customerId, tier: customer?.tier });
}

/** The visitor's chat, provided that it is the one that their page shows. */
export async function chatOf(visit: Visit, shown: { readonly sessionId: string }): Promise<Chat> {
  const { memory, customer, ticket } = visit;
  if (ticket?.sessionId !== shown.sessionId) throw conversationChanged();
  if (!ticket.key) {
    // Using a guest's session makes a customer its owner. Without this check, knowing its id would be enough.
    const { customerId } = await memory.session({ sessionId: ticket.sessionId });
    if (customerId !== customer?.customerId) throw conversationChanged();
  }
  return openChat(visit, ticket.sessionId);
}
