// The GraphQL documents that the client, the console and the tests send.

import { digits } from "./digits.js";
import { OPERATIONS, type Signatures } from "./operations.js";

export type FieldName = keyof Signatures;
export type ArgsOf<Field extends FieldName> = Signatures[Field]["args"];
export type ResultOf<Field extends FieldName> = Signatures[Field]["result"];

const PARENT_TYPES = { query: "Query", mutation: "Mutation", subscription: "Subscription" };

export function parentTypeOf(field: FieldName): string {
  return PARENT_TYPES[OPERATIONS[field].kind];
}

/** The name of a field's result, or of one of its variables, when the field is at `position` in a request. */
export function nameAt(name: string, position: number): string {
  return position === 0 ? name : `${name}_${digits(position)}`;
}

/** One request that calls `first` and then `others`. They must be all queries or all mutations. */
export function documentOf(first: FieldName, ...others: FieldName[]): string {
  const declared: string[] = [];
  const calls = [first].concat(others).map((field, position) => {
    const passed = Object.entries(OPERATIONS[field].args).map((arg) => {
      declared.push(`$${nameAt(arg[0], position)}: ${arg[1]}`);
      return `${arg[0]}: $${nameAt(arg[0], position)}`;
    });
    const alias = position === 0 ? "" : `${nameAt(field, position)}: `;
    return `${alias}${field}${inBrackets(passed)} ${OPERATIONS[field].selection}`;
  });
  return `${OPERATIONS[first].kind} ${first}${inBrackets(declared)} { ${calls.join(" ")} }`;
}

function inBrackets(items: string[]): string {
  return items.length > 0 ? `(${items.join(", ")})` : "";
}
