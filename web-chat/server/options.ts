import type { Chat, Exchange, MemoryClient, OpenInput, Respond } from "../../client/index.js";

export interface Customer {
  readonly customerId: string;
  /** Applies to a session that is started for them. */
  readonly tier?: OpenInput["tier"];
}

export interface Responding {
  readonly chat: Chat;
  /** From `identify`. Undefined for a guest. */
  readonly customerId: string | undefined;
  /** Its body has been read. */
  readonly request: Request;
  /** Shows the customer the next piece of the reply. If you save and return nothing, the pieces are the reply. */
  readonly write: (text: string | null | undefined) => void;
}

type Identified = string | Customer | null | undefined;

export interface ChatHandlerOptions {
  readonly memory: MemoryClient;
  /**
   * Gives the customer's id from your own sign-in, or nothing for a guest. To refuse the request, as for a
   * rate limit, give a `Response`. Read the request's headers, never its body.
   * @default everyone is a guest
   */
  readonly identify?: (request: Request) => Identified | Response | Promise<Identified | Response>;
  /**
   * Answers a message, as in `chat.answer`: save the reply on the exchange, or return it. Leave it out only
   * if messages go through a route of your own, as with `useChat`.
   */
  readonly respond?: (exchange: Exchange, responding: Responding) => ReturnType<Respond>;
  /**
   * Other origins on the same site whose pages may call, such as `https://www.shop.example`.
   * @default only the handler's own
   */
  readonly origins?: readonly string[];
  /**
   * Hears of each failure that is not the caller's. A model's error can quote the conversation.
   * @default logs the error's name, and the message of a `MemoryError`
   */
  readonly onError?: (error: unknown) => void;
  /** For hosts that stop a function when its caller leaves. It gets each reply that is under way. */
  readonly waitUntil?: (work: Promise<unknown>) => void;
}
