import type { ChatConnection, ConnectOptions } from "../browser/types.js";

/** `<manga-chat>`. Its attributes are `endpoint`, `inline`, `open`, `theme`, `lang`, `heading` and `greeting`. */
export interface MangaChatElement extends HTMLElement {
  /** Goes with each message, and becomes the session's page context. */
  pageContext?: unknown;
  /** Makes the requests to the handler, so that you can add your sign-in's header. */
  fetch?: ConnectOptions["fetch"];
  /** The store behind the widget, while it is on a page. */
  readonly chat: ChatConnection | undefined;
}

declare global {
  interface HTMLElementTagNameMap {
    "manga-chat": MangaChatElement;
  }
}
