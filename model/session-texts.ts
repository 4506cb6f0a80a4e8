// The JSON that a session holds beside its turns: its page context and its state. Both count as
// message text. Showing, exporting, importing and `redactSession` all follow the table below, and a
// `SessionPart` added to the schema does not compile without a row.

import type { Session, SessionPart } from "./api.js";
import type { MetaItem } from "./items.js";
import { stateOf } from "./state.js";
import { fromJson } from "./values.js";

interface SessionText {
  readonly field: keyof Session;
  readonly attribute: keyof MetaItem;
}

export const SESSION_TEXTS = {
  PAGE_CONTEXT: { field: "pageContext", attribute: "page_context" },
  STATE: { field: "state", attribute: "state_entries" },
} satisfies Record<Exclude<SessionPart, "HANDOFF_REASON" | "RATING_COMMENT">, SessionText>;

export type SessionTexts = Pick<Session, (typeof SESSION_TEXTS)[keyof typeof SESSION_TEXTS]["field"]>;

export function textsOf(meta: MetaItem): SessionTexts {
  return { pageContext: fromJson(meta.page_context), state: stateOf(meta.state_entries) };
}
