// The cookie that says which conversation a browser has. The handler keeps nothing, and has no secret.

import { createHash, randomBytes } from "node:crypto";
import { parse, serialize } from "cookie";

/** Marks the sessions of the web chat among a customer's others. */
const PREFIX = "web-";
const COOKIE = /^v1\.(?:key\.(?<key>[\w-]{43})|session\.(?<sessionId>web-[0-9a-f]{32}))$/;
/** Longer than a session lives. */
const MAX_AGE_SECONDS = 400 * 86_400;

export interface Ticket {
  readonly sessionId: string;
  /**
   * The random secret whose hash is the session's id. Agents and logs see the id, but cannot make the key from
   * it. A ticket without one proves nothing: it only reminds the handler of a signed-in customer's session.
   */
  readonly key?: string;
}

function ticketFor(key: string): Ticket {
  return { key, sessionId: PREFIX + createHash("sha256").update(key).digest("hex").slice(0, 32) };
}

export function newTicket(): Ticket {
  return ticketFor(randomBytes(32).toString("base64url"));
}

export function isWebSession(sessionId: string): boolean {
  return COOKIE.test(`v1.session.${sessionId}`);
}

/** A proxy may have ended the TLS, so the page's origin counts too. */
function isSecure({ headers, url }: Request): boolean {
  return [url, headers.get("origin")].some((address) => address?.startsWith("https:"));
}

/** The prefix keeps a sibling domain from planting a key that it knows. Browsers take it over HTTPS alone. */
function cookieName(request: Request): string {
  return isSecure(request) ? "__Host-manga-chat" : "manga-chat";
}

export function ticketOf(request: Request): Ticket | undefined {
  const cookie = parse(request.headers.get("cookie") ?? "")[cookieName(request)];
  const { key, sessionId } = COOKIE.exec(cookie ?? "")?.groups ?? {};
  if (key) return ticketFor(key);
  return sessionId ? { sessionId } : undefined;
}

/** The Set-Cookie header that gives the browser `ticket`, or takes its ticket away. */
export function setCookie(request: Request, ticket: Ticket | undefined): string {
  const value = ticket && (ticket.key ? `v1.key.${ticket.key}` : `v1.session.${ticket.sessionId}`);
  return serialize(cookieName(request), value ?? "", {
    httpOnly: true,
    secure: isSecure(request),
    sameSite: "lax",
    path: "/",
    maxAge: ticket ? MAX_AGE_SECONDS : 0,
  });
}
