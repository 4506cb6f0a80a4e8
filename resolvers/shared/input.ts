// Checks of a caller's input. They run before a pipeline's first step, so bad input writes nothing.

import { util } from "@aws-appsync/utils";
import { digits } from "../../model/digits.js";
import { BAD_TOKEN, invalidInput } from "../../model/errors.js";
import { MAX_ID_LENGTH, MAX_PAGE_CONTEXT_LENGTH, MAX_PAGE_SIZE } from "../../model/limits.js";
import { TURN_ID_PATTERN } from "../../model/turn-id.js";
import type { Field } from "./context.js";
import { fail } from "./fail.js";
import { isGiven, toJson } from "./values.js";

type Optional<Value> = Value | null | undefined;

export function isValidId(id: string): boolean {
  // Cs is half of a surrogate pair, which UTF-8 cannot hold: two such ids could become one key.
  return util.matches(`[^\\p{Cc}\\p{Cs}]{1,${digits(MAX_ID_LENGTH)}}`, id);
}

export function checkId(field: string, id: string): string {
  if (!isValidId(id)) {
    fail(
      invalidInput(
        field,
        `must be 1 to ${digits(MAX_ID_LENGTH)} characters, none of them a control character`,
      ),
    );
  }
  return id;
}

export function checkOptionalId(field: string, id: Optional<string>): string | undefined {
  return isGiven(id) ? checkId(field, id) : undefined;
}

export function checkTurnId(field: string, turnId: string): string {
  if (!util.matches(TURN_ID_PATTERN, turnId)) fail(invalidInput(field, "must be the id of a turn"));
  return turnId;
}

export function checkLength(field: string, text: string, max: number): string {
  if (text.length > max)
    fail(invalidInput(field, `may hold ${digits(max)} characters, not ${digits(text.length)}`));
  return text;
}

export function checkRange(field: string, value: number, min: number, max: number): number {
  if (value < min || value > max) fail(invalidInput(field, `must be from ${digits(min)} to ${digits(max)}`));
  return value;
}

export function checkPageSize(field: string, size: number): number {
  return checkRange(field, size, 1, MAX_PAGE_SIZE);
}

/** Gives the page context as it is stored. */
export function checkPageContext(pageContext: unknown): string | undefined {
  const json = toJson(pageContext);
  return json ? checkLength("pageContext", json, MAX_PAGE_CONTEXT_LENGTH) : undefined;
}

export function checkToken(token: Optional<string>, pattern: string): string | undefined {
  if (!isGiven(token)) return undefined;
  if (!util.matches(pattern, token)) fail(BAD_TOKEN);
  return token;
}

/** AppSync matches subscribers on the selected fields, and would otherwise skip them all in silence. */
export function requireSessionIdSelected(ctx: Field<unknown, unknown>): void {
  if (ctx.info.selectionSetList.indexOf("sessionId") < 0) {
    fail(invalidInput("sessionId", `must be selected, or ${ctx.info.fieldName} would reach no subscriber`));
  }
}
