import { indexWriteUnits, type Item, keyNames, pick, readUnits, sum, writeUnits } from "./billing.js";
import { callEngine, type Reply, type Wire } from "./engine.js";

export interface Units {
  readonly readUnits: number;
  /** With the indexes' share. */
  readonly writeUnits: number;
}

const FREE: Units = { readUnits: 0, writeUnits: 0 };

/**
 * Makes a call and prices it. dynalite's own figures count characters and leave out indexes, so this reads
 * the items involved instead. Nothing else may write to the engine meanwhile.
 */
export async function callAndPrice(engine: string, action: string, request: Wire) {
  const ask = async (name: string, body: Wire) => (await callEngine(engine, name, body)).body;
  const get = async (TableName: string, Key: Item): Promise<Item | undefined> =>
    (await ask("GetItem", { TableName, Key, ConsistentRead: true })).Item;

  const writes = [];
  for (const { TableName, Key, Item } of writesIn(action, request)) {
    const { Table: table = {} } = await ask("DescribeTable", { TableName });
    const key = Key ?? pick(Item, keyNames(table));
    writes.push({ TableName, table, key, attempted: Item, before: await get(TableName, key) });
  }
  const reply = await callEngine(engine, action, request);
  const priced = (units: Partial<Units>): { reply: Reply } & Units => ({ reply, ...FREE, ...units });

  if (reply.status !== 200) {
    const conditionFailed = String(reply.body.__type).endsWith("ConditionalCheckFailedException");
    return priced(conditionFailed ? { writeUnits: writeUnits(writes[0].before, writes[0].attempted) } : {});
  }
  if (action === "Query" || action === "Scan") {
    const { Items } = await ask(action, unfiltered(request));
    return priced({ readUnits: readUnits(Items, request.ConsistentRead) });
  }

  const read = [];
  for (const { TableName, Key, ConsistentRead } of getsIn(action, request, reply.body)) {
    read.push(readUnits([await get(TableName, Key)], ConsistentRead));
  }
  const written = [];
  for (const { TableName, table, key, before } of writes) {
    const after = await get(TableName, key);
    written.push(writeUnits(before, after) + indexWriteUnits(table, before, after));
  }
  return priced({ readUnits: sum(read), writeUnits: sum(written) });
}

function writesIn(action: string, request: Wire): Wire[] {
  if (["PutItem", "UpdateItem", "DeleteItem"].includes(action)) return [request];
  if (action !== "BatchWriteItem") return [];
  return Object.entries<Wire>(request.RequestItems).flatMap(([TableName, writes]) =>
    writes.map((write: Wire) => ({ TableName, ...write.PutRequest, ...write.DeleteRequest })),
  );
}

function getsIn(action: string, request: Wire, reply: Wire): Wire[] {
  if (action === "GetItem") return [request];
  if (action !== "BatchGetItem") return [];
  return Object.entries<Wire>(request.RequestItems).flatMap(([TableName, { Keys, ConsistentRead }]) => {
    const unread = (reply.UnprocessedKeys?.[TableName]?.Keys ?? []).map((key: Item) => JSON.stringify(key));
    const read = Keys.filter((key: Item) => !unread.includes(JSON.stringify(key)));
    return read.map((Key: Item) => ({ TableName, Key, ConsistentRead }));
  });
}

/** The same page with no filter and no projection, since neither makes a read cheaper. */
function unfiltered(request: Wire) {
  const placeholders = String(request.KeyConditionExpression).match(/[#:]\w+/g) ?? [];
  const inUse = (all: Item = {}) => {
    const used = pick(all, placeholders);
    return Object.keys(used).length > 0 ? used : undefined;
  };
  return {
    ...pick(request, ["TableName", "IndexName", "KeyConditionExpression", "KeyConditions", "Limit"]),
    ...pick(request, ["ExclusiveStartKey", "ScanIndexForward", "Segment", "TotalSegments"]),
    ExpressionAttributeNames: inUse(request.ExpressionAttributeNames),
    ExpressionAttributeValues: inUse(request.ExpressionAttributeValues),
  };
}
