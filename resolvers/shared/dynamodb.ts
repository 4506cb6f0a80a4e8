import type { Key, MetaItem } from "../../model/items.js";
import { metaKey, partitionKey } from "../../model/keys.js";
import type { Common } from "./context.js";
import { allOf, type Clause, type Expression } from "./expressions.js";
import { conditionHeld } from "./fail.js";
import { type Attributes, toAttributes } from "./values.js";

export interface GetItem {
  operation: "GetItem";
  key: Attributes;
  consistentRead: boolean;
}

export interface PutItem {
  operation: "PutItem";
  key: Attributes;
  attributeValues: Attributes;
  condition?: Expression & { equalsIgnore?: string[] };
}

export interface UpdateItem {
  operation: "UpdateItem";
  key: Attributes;
  update: Expression;
  condition?: Expression;
}

export interface Query {
  operation: "Query";
  query: Expression;
  index?: string;
  filter?: Expression;
  limit?: number;
  scanIndexForward?: boolean;
  consistentRead?: boolean;
}

/** Just under AppSync's limit on a loop. */
export const MAX_ITEMS_TO_LOOP = 999;

export interface QueryResult<Item> {
  readonly items: Item[];
  readonly nextToken?: string | null;
}

export function getItem(key: Key): GetItem {
  return { operation: "GetItem", key: toAttributes(key), consistentRead: true };
}

/** Both ends are included. */
export function keyRange(sessionId: string, from: string, to: string): Expression {
  const values = { ":pk": partitionKey(sessionId), ":from": from, ":to": to };
  return allOf([{ text: "pk = :pk AND sk BETWEEN :from AND :to", values }]);
}

/**
 * An update of META that fails if the session has been erased since it was read, or another has
 * taken its id.
 */
export function updateMeta(meta: MetaItem, update: Expression, conditions: Clause[]): UpdateItem {
  const sameSession: Clause = {
    text: "created_at = :created_at AND attribute_not_exists(erased_at)",
    values: { ":created_at": meta.created_at },
  };
  return {
    operation: "UpdateItem",
    key: toAttributes(metaKey(meta.session_id)),
    update,
    condition: allOf([sameSession].concat(conditions)),
  };
}

export function writtenMeta(ctx: Common & { readonly result: MetaItem }): MetaItem | undefined {
  return conditionHeld(ctx) ? ctx.result : undefined;
}
