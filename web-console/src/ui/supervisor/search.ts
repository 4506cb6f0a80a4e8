// Looks an id up both ways, since nothing keeps a customer and a session from sharing one.

import type { Erasure, Handoff, Session, SessionPage } from "../../../../model/api.js";
import { toApiError } from "../../api/errors.js";
import { listClosed, listHandoffs } from "../../api/handoffs.js";
import { firstItems } from "../../api/pages.js";
import { customerSessions, erasuresOf, exportPage } from "../../api/privacy.js";
import { sessionSource } from "../../api/sessions.js";
import { customerName, idInGuestName, shownId } from "../ids.js";
import { nearMatchesOf } from "./near-matches.js";

export interface Holdings {
  /** Whether there is anything to export or erase. An expired session stays stored for a while. */
  readonly isStored: boolean;
  readonly erasures: readonly Erasure[];
}

export interface FoundSession extends Holdings {
  readonly id: string;
  readonly live?: Session;
}

export interface Found {
  readonly id: string;
  readonly customer: Holdings & { readonly live: SessionPage };
  /** The session with that id, and those of the guests with that name. */
  readonly sessions: readonly FoundSession[];
  /** Other ids that are in use, and look like it. */
  readonly near: readonly string[];
}

export function isKnown({ isStored, erasures }: Holdings): boolean {
  return isStored || erasures.length > 0;
}

async function asCustomer(id: string): Promise<Found["customer"]> {
  const subject = { kind: "customer", id } as const;
  const [live, erasures] = await Promise.all([
    firstItems((token) => customerSessions(id, token), 1),
    erasuresOf(subject),
  ]);
  // Only an export sees a customer's expired sessions.
  const isStored = live.items.length > 0 || (await exportPage(subject, null)).items.length > 0;
  return { live, isStored, erasures };
}

async function asSession(id: string): Promise<FoundSession> {
  const erasures = await erasuresOf({ kind: "session", id });
  try {
    return { id, live: (await sessionSource(id).overview()).session, isStored: true, erasures };
  } catch (error) {
    const { type } = toApiError(error);
    if (type !== "SessionExpired" && type !== "SessionNotFound") throw error;
    return { id, isStored: type === "SessionExpired", erasures };
  }
}

/** Two guests can have the same name, so every list is read to its end. */
async function guestsCalled(name: string): Promise<string[]> {
  const id = idInGuestName(name);
  if (id === undefined) return [];
  const lists = await Promise.all([listHandoffs("WAITING"), listHandoffs("CLAIMED"), listClosed({})]);
  const guests = lists
    .flatMap(({ items }) => items)
    .filter((each) => customerName(each) === `Guest ${shownId(id)}`);
  return [id, ...guests.map(({ sessionId }) => sessionId)];
}

async function sessionsFor(id: string): Promise<FoundSession[]> {
  const sessions = await Promise.all([...new Set([id, ...(await guestsCalled(id))])].map(asSession));
  return sessions.filter((session) => isKnown(session) && (session.id === id || !session.live?.customerId));
}

/** The id is taken as it is: "kenji " is not "kenji", and may be another person. */
export async function search(id: string, queue: readonly Handoff[]): Promise<Found> {
  const [customer, sessions, near] = await Promise.all([
    asCustomer(id),
    sessionsFor(id),
    nearMatchesOf(id, queue),
  ]);
  return { id, customer, sessions, near };
}
