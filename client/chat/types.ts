import type { Attachment, Tier } from "../../model/api.js";
import type { NewFile } from "../attachments/types.js";
import type { ChatContext, ContextSource } from "../exchange/types.js";
import type { CallOptions } from "../options.js";

export interface OpenInput {
  /** Without one, a new session is started. */
  readonly sessionId?: string | null;
  /** Without one, the chat is a guest's. With one, a guest's session becomes this customer's. */
  readonly customerId?: string | null;
  /** This and `ttlSeconds` apply if the chat has to start the session. */
  readonly tier?: Tier;
  readonly ttlSeconds?: number;
  /** Goes with the chat's first message. */
  readonly pageContext?: unknown;
  /**
   * A stable window keeps the beginning of the prompt the same from call to call, so that a provider's
   * prompt cache hits. A sliding one is the latest turns.
   * @default "stable", or "sliding" if `maxTurns` or `maxTokens` is given
   */
  readonly window?: "sliding" | "stable";
  /** The most that a sliding window holds, 10 by default, or the size at which a stable one steps. */
  readonly maxTurns?: number;
  readonly maxTokens?: number;
}

/** A file that `storeAttachments` has already stored under the message's id. */
export type StoredFile = Pick<Attachment, "id" | "size" | "mediaType"> & Partial<Pick<Attachment, "name">>;

export interface BeginInput {
  /** The same each time that this message is delivered, and different for every other in the session. */
  readonly messageId: string;
  /** Optional beside attachments. */
  readonly text?: string;
  /** Up to 10, of up to 20 MB each. */
  readonly attachments?: readonly (NewFile | StoredFile)[] | null;
  /** Replaces the session's. */
  readonly pageContext?: unknown;
  readonly metadata?: unknown;
}

export interface SaveOptions extends CallOptions {
  /** Stored on the reply's last turn. */
  readonly metadata?: unknown;
  /** The customer has seen the text already, so it is stored even if they wrote again or a person took over. */
  readonly shown?: boolean;
  /** The reply was cut off. It counts as shown, and the message still needs its answer. */
  readonly partial?: boolean;
  /**
   * For the reply's `usage`, if the response names no model, as Converse's does not.
   * @default the `modelId` of the latest `toConverse`
   */
  readonly model?: string;
}

export interface Answer {
  /** The final reply that this call stored. Send it. There is none if another handler or a person is to answer. */
  readonly reply?: string;
  /** The reply that an earlier delivery of the message got. */
  readonly previousReply?: string;
  /** A person has the conversation. */
  readonly withAgent: boolean;
  /** Words to send ahead of `reply`, when an outage or an expiry has emptied the context. */
  readonly notice?: string;
}

export interface UpdatesOptions extends CallOptions {
  /** The `cursor` of the last call. Without it, the conversation from its start. */
  readonly after?: string | null;
}

export interface RecallOptions extends CallOptions {
  /** @default 850 */
  readonly maxTokens?: number;
}

export interface Loaded {
  readonly context: ChatContext;
  readonly source: ContextSource;
  /** The context is cached or empty, or an outage has kept part of its exchange from being read. */
  readonly degraded: boolean;
  /** Words for the customer, when an outage or an expiry has emptied the context. */
  readonly notice?: string;
}
