// What the browser and `chatHandler` say to each other. Each route is a POST of JSON.

import type { Upload } from "../model/api.js";

export const MAX_MESSAGE_LENGTH = 8000;
/** How many messages one request may carry. They get one reply. */
export const MAX_MESSAGES_AT_ONCE = 10;
/** A reply's stream is never silent for longer, so that proxies keep it open and a browser can tell a stall. */
export const HEARTBEAT_MS = 10_000;

export type Vote = "up" | "down";

/** Lets a browser read one conversation from the API. */
export interface Access {
  readonly token: string;
  readonly graphqlUrl: string;
  readonly realtimeUrl: string;
  /** A duration, because the customer's clock may be wrong. */
  readonly expiresInMs: number;
}

export interface Opened {
  /** Null if the visitor has no conversation. */
  readonly sessionId: string | null;
  /** Null also if the conversation began in an outage, and cannot be read yet. */
  readonly access: Access | null;
  /** The visitor's own conversation has expired or been erased. */
  readonly ended: boolean;
  /** Nobody is signed in, so only this browser's cookie leads to the conversation. */
  readonly isGuest?: boolean;
}

export interface SentFile {
  /** The SHA-256 of its bytes, in lower-case hex. */
  readonly id: string;
  readonly size: number;
  readonly mediaType: string;
  readonly name: string;
}

export interface SentMessage {
  /** A UUID, which a retry repeats. */
  readonly id: string;
  readonly text: string;
  readonly files: readonly SentFile[];
}

/** The conversation that the page shows. The handler only compares it with the one that the cookie proves. */
interface Shown {
  readonly sessionId: string;
}

export interface Requests {
  readonly init: { readonly start?: boolean; readonly pageContext?: unknown };
  readonly message: Shown & { readonly messages: readonly SentMessage[]; readonly pageContext?: unknown };
  readonly upload: Shown & { readonly messageId: string; readonly files: readonly SentFile[] };
  readonly vote: Shown & { readonly messageId: string; readonly vote: Vote | null };
  readonly leave: Shown;
  readonly end: Shown;
  readonly rate: Shown & { readonly handoffId: string; readonly rating: number; readonly comment?: string };
}

/** `message` answers with a stream instead: a `ReplyEvent` on each line. */
export interface Replies {
  readonly init: Opened;
  readonly upload: { readonly uploads: readonly Upload[] };
  readonly vote: object;
  readonly leave: object;
  readonly end: object;
  readonly rate: object;
}

export interface Answered {
  readonly type: "done";
  /** Null if the bot gave none, as when a person has the conversation. */
  readonly reply: string | null;
  /** The bot answered without the earlier messages, because of an outage or an expiry. */
  readonly forgetful: boolean;
}

/** `changed`: the page shows a conversation that is over, or not this visitor's. It should call `init` again. */
export type RefusalCode = "invalid" | "forbidden" | "changed" | "unavailable" | "failed";

export interface Refused {
  readonly type: "error";
  readonly code: RefusalCode;
  /** For the developer. */
  readonly message: string;
}

export type ReplyEvent = { readonly type: "text"; readonly text: string } | Answered | Refused;
