// The one rule for what a customer may see, shared by `updates`, a token's `attachmentUrls` and
// `loadUIMessages`.

import type { Role } from "./api.js";
import type { Optional } from "./values.js";

/** A turn as the API gives it, or as the table holds it. */
interface Labelled {
  readonly role: Role;
  readonly superseded?: Optional<boolean>;
  readonly withheld?: Optional<boolean>;
}

const SPEAKERS: Role[] = ["USER", "ASSISTANT", "AGENT"];

/**
 * Whether the customer may see a turn's text and files. They may not see a system turn, a tool's result, an answer
 * that lost to another, or text that is kept only for the record, since a filter stopped it or the bot had been told to stop.
 */
export function isForCustomer(turn: Labelled): boolean {
  return SPEAKERS.indexOf(turn.role) >= 0 && !turn.superseded && !turn.withheld;
}
