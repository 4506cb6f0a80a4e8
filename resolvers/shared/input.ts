// Checks of a caller's input. They run before a pipeline's first step, so bad input writes nothing.

import { util } from "@aws-appsync/utils";
import { BAD_TOKEN, invalidInput } from "../../model/errors.js";
import { ID_PATTERN, idRule, ownerRule, pageSizeRule, type Rule, timeRule } from "../../model/rules.js";
import { TURN_ID_PATTERN } from "../../model/turn-id.js";
import { isGiven, type Optional } from "../../model/values.js";
import type { Common } from "./context.js";
import { fail } from "./fail.js";
import { now } from "./values.js";

export function isValidId(id: string): boolean {
  return util.matches(ID_PATTERN, id);
}

export function enforce(rules: Rule[]): void {
  const broken = rules.find((rule) => !rule.holds || (isGiven(rule.id) && !isValidId(rule.id)));
  if (broken) fail(invalidInput(broken.field, broken.demand));
}

export function checkId(field: string, id: string): string {
  enforce([idRule(field, id)]);
  return id;
}

/** Whose session the caller believes this to be. If neither is set, the owner is not checked. */
export interface Ownership {
  readonly customerId: string | undefined;
  readonly asGuest: boolean;
}

export function checkOwner(args: { customerId?: Optional<string>; asGuest?: Optional<boolean> }): Ownership {
  enforce([idRule("customerId", args.customerId), ownerRule(args)]);
  return { customerId: args.customerId ?? undefined, asGuest: args.asGuest ?? false };
}

export function checkTurnId(field: string, turnId: string): string {
  if (!util.matches(TURN_ID_PATTERN, turnId)) fail(invalidInput(field, "must be the id of a turn"));
  return turnId;
}

export function checkPageSize(field: string, size: number): number {
  enforce([pageSizeRule(field, size)]);
  return size;
}

export function checkTime(field: string, dateTime: Optional<string>): number | undefined {
  if (!isGiven(dateTime)) return undefined;
  const time = util.time.parseISO8601ToEpochMilliSeconds(dateTime);
  enforce([timeRule(field, time, now())]);
  return time;
}

export function checkToken(token: Optional<string>, pattern: string): string | undefined {
  if (!isGiven(token)) return undefined;
  if (!util.matches(pattern, token)) fail(BAD_TOKEN);
  return token;
}

/**
 * Matches an alias such as `sessionId: status`, which `selectionSetList` would show as `sessionId`.
 */
const ANOTHER_FIELD_AS_SESSION_ID = "[\\s\\S]*\\bsessionId\\s*:(?!\\s*sessionId\\b)[\\s\\S]*";

/**
 * AppSync filters subscribers on a mutation's selected fields. Without `sessionId` it would deliver
 * to none, with no error.
 */
export function requireSessionIdSelected(ctx: Common): void {
  const isListed = ctx.info.selectionSetList.indexOf("sessionId") >= 0;
  if (!isListed || util.matches(ANOTHER_FIELD_AS_SESSION_ID, ctx.info.selectionSetGraphQL)) {
    const demand = `must be selected under its own name, or ${ctx.info.fieldName} would reach no subscriber`;
    fail(invalidInput("sessionId", demand));
  }
}
