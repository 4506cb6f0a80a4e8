import type { Vote } from "../protocol.js";

export interface ConnectOptions {
  /** Where `chatHandler` is served, such as `/chat`. */
  readonly endpoint: string;
  /** Called for each message. Its JSON becomes the session's page context. */
  readonly pageContext?: () => unknown;
  /** Makes the requests to the handler, so that you can add your sign-in's header. */
  readonly fetch?: (url: string, init: RequestInit) => Promise<Response>;
}

export interface ChatFile {
  readonly name: string;
  readonly mediaType: string;
  readonly size: number;
  /** Set once the file can be fetched with `fileUrl`. */
  readonly id?: string;
  /** The customer's own copy, until their message is stored. */
  readonly blob?: Blob;
}

/**
 * - `unanswered`: the message is stored, but the bot failed.
 * - `refused`: it is not stored, and sending it again would not help.
 * - `blocked`: a guardrail stopped the answer, and gave no words of its own.
 */
export type Failure = "unsent" | "unanswered" | "refused" | "blocked";

export interface ChatMessage {
  /** The turn's response id. A reply that is not stored yet has a stand-in. */
  readonly id: string;
  readonly from: "customer" | "bot" | "agent";
  readonly text: string;
  readonly files: readonly ChatFile[];
  /** `pending` is a reply that is complete but not stored yet, and `partial` one that was cut off. */
  readonly state: "sending" | "streaming" | "pending" | "sent" | "partial" | "redacted" | Failure;
  /** The agent's name. */
  readonly author?: string;
  readonly vote?: Vote;
  readonly createdAt: string;
}

export interface ChatState {
  /** Null until the visitor has a conversation. */
  readonly sessionId: string | null;
  /** Rises when the page passes to another person, as after signing out. Clear what they were typing. */
  readonly visitor: number;
  /** The visitor is a guest with a conversation, so offer them `end`. */
  readonly canEnd: boolean;
  /** Oldest first. */
  readonly messages: readonly ChatMessage[];
  /** Who has the conversation. */
  readonly status: "bot" | "waiting" | "agent";
  /** The bot owes a reply, and none of it has come. */
  readonly isThinking: boolean;
  /** While waiting: 1 is next, and 101 is anywhere past 100. */
  readonly position: number | null;
  /** Null when it is not known. */
  readonly agentsOnline: number | null;
  readonly agentName: string | null;
  /** The id of a handoff that a person has closed, until the customer has rated it with `rate`. */
  readonly handoffToRate: string | null;
  /** Something to tell the customer. It goes back to null once it is no longer news. */
  readonly notice: Notice | null;
  /** `polling` still brings every message, a few seconds late. */
  readonly connection: "loading" | "live" | "polling" | "offline";
}

/**
 * - `requeued`: the agent has gone, and the customer is in line again.
 * - `agentLeft`: the agent closed the conversation, and the bot has it back.
 * - `nobodyCame`: the wait timed out.
 * - `ended`: the conversation expired or was erased.
 * - `forgetful`: the bot answered without the earlier messages.
 */
export type Notice = "requeued" | "agentLeft" | "nobodyCame" | "ended" | "forgetful";

/** One visitor's conversation, kept up to date. Its functions need no `this`. */
export interface ChatConnection {
  /** The same object until something changes, as React's `useSyncExternalStore` needs. */
  readonly getState: () => ChatState;
  /** Calls `listener` after each change. Gives the function that stops it. */
  readonly subscribe: (listener: (state: ChatState) => void) => () => void;
  /** Shows the message at once, and sends it when the reply under way has ended. Throws if it is past a limit. */
  readonly send: (text: string, files?: readonly File[]) => void;
  /** Sends a failed message again. It is never stored twice. */
  readonly retry: (messageId: string) => void;
  /** Takes a message that was never stored off the page. */
  readonly discard: (messageId: string) => void;
  /** Null takes the vote back. */
  readonly vote: (messageId: string, vote: Vote | null) => Promise<void>;
  /** Stops waiting for a person. */
  readonly leave: () => Promise<void>;
  /** Makes this browser forget a guest's conversation for good, in every tab. It stays stored until it expires. */
  readonly end: () => Promise<void>;
  /** Rates `handoffToRate` from 1 to 5, once. The comment holds up to 1,000 characters. */
  readonly rate: (rating: number, comment?: string) => Promise<void>;
  /** A link that is good for five minutes. */
  readonly fileUrl: (messageId: string, fileId: string) => Promise<string>;
  /** Gives the conversation's id, and starts one if there is none. `send` does this by itself. */
  readonly start: () => Promise<string>;
  /** Asks the handler again who the visitor is. Call it when someone signs in or out with no page load. */
  readonly refresh: () => Promise<void>;
  readonly close: () => void;
}
