import { MAX_NOTE_LENGTH } from "./limits.js";
import { lengthRule, rule, type Rule } from "./rules.js";
import { isGiven, type Optional } from "./values.js";

/** A redacted note has no text. */
export function noteTextRules(text: Optional<string>): Rule[] {
  return [
    lengthRule("text", text, MAX_NOTE_LENGTH),
    rule("text", "cannot be blank", !isGiven(text) || text.trim() !== ""),
  ];
}
