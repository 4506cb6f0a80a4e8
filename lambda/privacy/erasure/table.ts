import { GetCommand, paginateQuery, PutCommand } from "@aws-sdk/lib-dynamodb";
import type { Item, Key } from "../../../model/items.js";
import { conditionHeld, dynamodb } from "../../shared/sessions-table.js";
import { setting } from "../../shared/settings.js";
import { updateIf } from "../../shared/update.js";

export const ERASURES_TABLE = setting("ERASURES_TABLE");

export async function reread<Stored extends Item>({ pk, sk }: Stored): Promise<Stored | undefined> {
  const { Item } = await dynamodb.send(
    new GetCommand({ TableName: ERASURES_TABLE, Key: { pk, sk }, ConsistentRead: true }),
  );
  return Item as Stored | undefined;
}

/** Gives the item as stored, which is an earlier attempt's if there was one. */
export async function putIfAbsent<Stored extends Item>(item: Stored): Promise<Stored> {
  const put = new PutCommand({
    TableName: ERASURES_TABLE,
    Item: item,
    ConditionExpression: "attribute_not_exists(pk)",
  });
  return (await conditionHeld(dynamodb.send(put))) ? item : ((await reread(item)) ?? item);
}

export interface Condition {
  readonly text: string;
  readonly values?: Record<string, unknown>;
}

/** Sets attributes of an item that exists. Gives the result, or undefined if the condition failed. */
export function change<Stored extends Item>(
  item: Stored,
  changes: Partial<Stored>,
  condition?: Condition,
): Promise<Stored | undefined> {
  const entries = Object.entries(changes).filter(([, value]) => value !== undefined);
  return updateIf(ERASURES_TABLE, item, {
    update: `SET ${entries.map(([name]) => `#${name} = :${name}`).join(", ")}`,
    condition: `attribute_exists(pk)${condition ? ` AND ${condition.text}` : ""}`,
    names: Object.fromEntries(entries.map(([name]) => [`#${name}`, name])),
    values: {
      ...Object.fromEntries(entries.map(([name, value]) => [`:${name}`, value])),
      ...condition?.values,
    },
  });
}

/** A subject's items whose sort key starts with `prefix`, the last first. */
export async function* itemsUnder<Found extends Key>(
  subjectHash: string,
  prefix: string,
  pageSize?: number,
): AsyncGenerator<Found> {
  const pages = paginateQuery(
    { client: dynamodb, pageSize },
    {
      TableName: ERASURES_TABLE,
      KeyConditionExpression: "pk = :pk AND begins_with(sk, :prefix)",
      ExpressionAttributeValues: { ":pk": subjectHash, ":prefix": prefix },
      ScanIndexForward: false,
      ConsistentRead: true,
    },
  );
  for await (const page of pages) yield* page.Items as Found[];
}
