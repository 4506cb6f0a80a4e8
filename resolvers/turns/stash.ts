import type { Role } from "../../model/api.js";
import type { Packed, SummaryItem, TurnBody, TurnItem } from "../../model/items.js";
import type { SessionStash } from "../shared/context.js";

export type TurnHeader = Pick<
  TurnItem,
  "response_id" | "role" | "tool_call_id" | "is_error" | "author" | "bytes" | "tokens" | "nonce"
>;

export interface AppendStash extends SessionStash {
  header: TurnHeader;
  body: TurnBody;
  /** The body's size, as the gzip threshold measures it. */
  textBytes: number;
  createdAt?: number;
  /** When the request came, so that a slow read cannot date a turn after its own reply. */
  receivedAt: number;
  /** Whose session the caller takes it to be, if it says. */
  customerId?: string;
  asGuest?: boolean;
  pageContext?: string;
  /** An agent's reply keeps the claim from going idle. */
  isReply?: boolean;

  // The steps fill in the rest.
  packed?: Packed;
  generation: number;
  turnId: string;
  base: number;
  /** The response id names a stored turn that differs from this one. */
  differs?: boolean;
  turn: TurnItem;
  created: boolean;
  /** The turn landed behind one that was already there. */
  late: boolean;
}

/** What `unpack` works on. */
export interface ReadStash extends SessionStash {
  turns: TurnItem[];
  summary?: SummaryItem;
}

export interface LookupStash extends ReadStash {
  responseId: string;
  turnId?: string;
}

export interface PageStash extends ReadStash {
  after?: string;
  role?: Role;
  newestFirst: boolean;
  consistent: boolean;
  limit: number;
  /** The caller's, until `readPage` replaces it with the next one. */
  nextToken?: string;
}
