/** Works out what a write changed from its own request and reply, so that it costs no second call. */
import { isDeepStrictEqual } from "node:util";
import type { Reply } from "../aws-json.js";
import type { Engine } from "./engine.js";
import { keyOf, type Item, type Table } from "./tables.js";

export interface Change {
  readonly table: Table;
  readonly eventName: "INSERT" | "MODIFY" | "REMOVE";
  readonly keys: Item;
  readonly oldImage?: Item;
  readonly newImage?: Item;
  /** Deleted because its time to live had passed. */
  readonly expired?: boolean;
}

interface Write {
  readonly TableName?: string;
  readonly Key?: Item;
  readonly Item?: Item;
  readonly ReturnValues?: string;
  readonly UpdateExpression?: string;
  readonly ConditionExpression?: string;
  readonly ExpressionAttributeNames?: Readonly<Record<string, string>>;
}

interface BatchEntry {
  readonly PutRequest?: { readonly Item: Item };
  readonly DeleteRequest?: { readonly Key: Item };
}

type Batch = Readonly<Record<string, readonly BatchEntry[] | undefined>>;

const SINGLE_WRITES = new Set(["PutItem", "UpdateItem", "DeleteItem"]);

/** Sends the call, and reports each change that it makes to one of `tables`. */
export async function sendAndObserve(
  engine: Engine,
  tables: readonly Table[],
  action: string,
  request: Write & { readonly RequestItems?: Batch },
  report: (change: Change) => void,
): Promise<Reply> {
  const table = SINGLE_WRITES.has(action) && tables.find(({ name }) => name === request.TableName);
  if (!table) {
    const reply = await engine.send(action, request);
    if (action === "BatchWriteItem" && reply.status === 200) {
      tables.flatMap((each) => batchChanges(each, request.RequestItems, reply.body)).forEach(report);
    }
    return reply;
  }

  const wantsNothing = (request.ReturnValues ?? "NONE") === "NONE";
  const write = wantsNothing ? { ...request, ReturnValues: "ALL_OLD" } : request;
  const reply = await engine.send(action, write);
  if (reply.status !== 200) return reply;
  const { Attributes, ...rest } = reply.body as { Attributes?: Item };
  const change = singleChange(table, action, write, Attributes);
  if (change) report(change);
  return wantsNothing ? { status: 200, body: rest } : reply;
}

function singleChange(table: Table, action: string, write: Write, returned?: Item): Change | undefined {
  const keys = keyOf(table, write.Key ?? write.Item ?? {});
  if (action === "DeleteItem") return returned && { table, keys, eventName: "REMOVE", oldImage: returned };
  if (write.ReturnValues === "ALL_OLD") {
    if (action === "PutItem" && isDeepStrictEqual(returned, write.Item)) return undefined;
    return {
      table,
      keys,
      eventName: returned ? "MODIFY" : "INSERT",
      oldImage: returned,
      newImage: write.Item,
    };
  }
  const newImage = write.ReturnValues === "ALL_NEW" ? returned : undefined;
  return { table, keys, eventName: foundAnItem(write, keys, newImage) ? "MODIFY" : "INSERT", newImage };
}

/**
 * Whether an update changed an existing item: its condition needs one, or the result has attributes
 * that it did not write.
 */
function foundAnItem(write: Write, keys: Item, newImage: Item = {}): boolean {
  const { ConditionExpression, UpdateExpression = "", ExpressionAttributeNames = {} } = write;
  if (ConditionExpression && !/attribute_not_exists|<>|\bNOT\b/i.test(ConditionExpression)) return true;
  const written = UpdateExpression.match(/[#:]?\w+/g)?.map((word) => ExpressionAttributeNames[word] ?? word);
  return Object.keys(newImage).some((name) => !(name in keys) && !written?.includes(name));
}

/** A batch returns no old items, so each put counts as an insert and each delete as a removal. */
function batchChanges(table: Table, batch: Batch = {}, reply: { UnprocessedItems?: Batch }): Change[] {
  const unprocessed = reply.UnprocessedItems?.[table.name] ?? [];
  return (batch[table.name] ?? [])
    .filter((entry) => !unprocessed.some((other) => isDeepStrictEqual(other, entry)))
    .map(({ PutRequest, DeleteRequest }) => ({
      table,
      eventName: PutRequest ? "INSERT" : "REMOVE",
      keys: keyOf(table, PutRequest?.Item ?? DeleteRequest?.Key ?? {}),
      newImage: PutRequest?.Item,
    }));
}
