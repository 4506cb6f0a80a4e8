// Builds DynamoDB expressions from clauses that carry their own values.

import { givenOnly } from "../../model/values.js";
import { toAttributes } from "./values.js";

export interface Clause {
  readonly text: string;
  readonly names?: Record<string, string>;
  readonly values?: Record<string, unknown>;
}

export interface Expression {
  expression: string;
  expressionNames?: Record<string, string>;
  expressionValues?: Record<string, unknown>;
}

/** For each update of META that moves the floor or the handoff. AppSync's type check needs the empty `values`. */
export const NOTE_MOVE: Clause = { text: "moved_after = turn_count", values: {} };

/** Attributes whose names DynamoDB reserves. A clause writes them with a leading `#`. */
const RESERVED_NAMES = ["ttl", "base"];

function toExpression(text: string, clauses: Clause[]): Expression {
  const names: Record<string, string> = {};
  const values: Record<string, unknown> = {};
  for (const name of RESERVED_NAMES) {
    if (text.indexOf(`#${name}`) >= 0) names[`#${name}`] = name;
  }
  for (const clause of clauses) {
    Object.assign(names, clause.names ?? {});
    Object.assign(values, clause.values ?? {});
  }

  const expression: Expression = { expression: text };
  if (Object.keys(names).length > 0) expression.expressionNames = names;
  if (Object.keys(values).length > 0) expression.expressionValues = toAttributes(values);
  return expression;
}

export function allOf(clauses: Clause[]): Expression {
  return toExpression(clauses.map((clause) => clause.text).join(" AND "), clauses);
}

export function updateOf(set: Clause[], remove: string[]): Expression {
  const removals = remove.length > 0 ? ` REMOVE ${remove.join(", ")}` : "";
  const settings = set.length > 0 ? `SET ${set.map((clause) => clause.text).join(", ")}` : "";
  return toExpression(`${settings}${removals}`.trim(), set);
}

/** One clause for each attribute that has a value. */
export function assignments(attributes: object): Clause[] {
  return Object.entries(givenOnly(attributes)).map((entry) => {
    const values: Record<string, unknown> = {};
    values[`:new_${entry[0]}`] = entry[1];
    const name = RESERVED_NAMES.indexOf(entry[0]) >= 0 ? `#${entry[0]}` : entry[0];
    return { text: `${name} = :new_${entry[0]}`, values };
  });
}
