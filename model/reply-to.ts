// Releases before 2.0 stored no `replyTo`. Their client named a message's replies `<message id>:reply:<n>`,
// with the SHA-256 of an id that was too long for that. This is the only code that takes such an id apart.

import type { Role } from "./api.js";
import type { Optional } from "./values.js";

const SEPARATOR = ":reply:";

interface Named {
  readonly responseId: string;
  readonly role?: Role;
  readonly replyTo?: Optional<string>;
}

/** The response id of the message that a turn answers, if it answers one. */
export function replyToOf(turn: Named): string | undefined {
  if (turn.replyTo) return turn.replyTo;
  const at = turn.responseId.lastIndexOf(SEPARATOR);
  if (at < 1 || turn.role === "USER" || turn.role === "AGENT") return undefined;
  const position = +turn.responseId.slice(at + SEPARATOR.length);
  return position >= 1 && position === Math.floor(position) ? turn.responseId.slice(0, at) : undefined;
}

/** Whether a turn answers the message whose replies' ids start with `prefix`, which a rewind records. */
export function hasReplyPrefix(turn: Named, prefix: string): boolean {
  return `${replyToOf({ responseId: turn.responseId }) ?? ""}${SEPARATOR}` === prefix;
}
