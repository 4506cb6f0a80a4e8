// `manga-memory/browser`: the customer's conversation, for any framework or none.

import { connect } from "./connect.js";
import { browserPage } from "./page.js";
import type { ChatConnection, ConnectOptions } from "./types.js";

export type { Vote } from "../protocol.js";
export { ChatError, type ChatErrorCode } from "./errors.js";
export type { ChatConnection, ChatFile, ChatMessage, ChatState, ConnectOptions, Notice } from "./types.js";

/**
 * Follows the visitor's conversation through a `chatHandler`. It starts none until they send a message.
 *
 * @example
 * const chat = connectChat({ endpoint: "/chat" });
 * chat.subscribe(({ messages }) => render(messages));
 * chat.send("Is volume 3 in stock?");
 */
export function connectChat(options: ConnectOptions): ChatConnection {
  return connect(options, browserPage(options.endpoint));
}
