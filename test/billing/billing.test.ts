import { CreateTableCommand } from "@aws-sdk/client-dynamodb";
import { DynamoDBDocument } from "@aws-sdk/lib-dynamodb";
import { beforeAll, describe, expect, test, vi } from "vitest";
import { itemSize } from "../support/dynamodb/billing.js";
import { dynamoDbClient } from "../support/dynamodb/engine.js";
import { type DynamoDbProxy, startProxy } from "../support/dynamodb/proxy.js";

test.each([
  [{ "shirt-color": { S: "R" }, "shirt-size": { S: "M" } }, 23],
  [{ 名: { S: "漫画🐈" } }, 3 + 10],
  [{ n: { N: "12345" } }, 1 + 4],
  [{ n: { N: "1000000" } }, 1 + 2],
  [{ n: { N: "-0.0012" } }, 1 + 3],
  [{ b: { B: Buffer.alloc(10).toString("base64") } }, 1 + 10],
  [{ a: { BOOL: false }, b: { NULL: true } }, 2 + 2],
  [{ l: { L: [{ S: "ab" }, { S: "" }] } }, 1 + 3 + 2 + 2],
  [{ m: { M: { key: { S: "ab" } } } }, 1 + 3 + 1 + 5],
  [{ s: { SS: ["a", "bc"] } }, 1 + 3],
])("%j takes %i bytes", (item, bytes) => {
  expect(itemSize(item)).toBe(bytes);
});

describe("the proxy's bill", () => {
  const TableName = "billed";
  let proxy: DynamoDbProxy;
  let db: DynamoDBDocument;

  beforeAll(async () => {
    proxy = await startProxy();
    db = DynamoDBDocument.from(dynamoDbClient(proxy.endpoint));
    await db.send(
      new CreateTableCommand({
        TableName,
        BillingMode: "PAY_PER_REQUEST",
        AttributeDefinitions: ["p", "s", "g"].map((AttributeName) => ({ AttributeName, AttributeType: "S" })),
        KeySchema: [
          { AttributeName: "p", KeyType: "HASH" },
          { AttributeName: "s", KeyType: "RANGE" },
        ],
        GlobalSecondaryIndexes: [
          {
            IndexName: "by-g",
            KeySchema: [{ AttributeName: "g", KeyType: "HASH" }],
            Projection: { ProjectionType: "INCLUDE", NonKeyAttributes: ["shown"] },
          },
        ],
      }),
    );
    await vi.waitFor(() => db.scan({ TableName }), { timeout: 60_000 });
    return () => proxy.stop();
  });

  /** An item of exactly `bytes`, given keys of one character each. */
  const sized = (p: string, s: string, bytes: number) => ({ p, s, x: "x".repeat(bytes - 5) });
  const put = (Item: object, more = {}) => db.put({ TableName, Item, ...more });
  const update = (p: string, UpdateExpression: string, value?: string) =>
    db.update({
      TableName,
      Key: { p, s: "1" },
      UpdateExpression,
      ExpressionAttributeValues: value ? { ":v": value } : undefined,
    });
  const writes = async (work: () => Promise<unknown>) => (await proxy.bill(work)).writeUnits;
  const reads = async (work: () => Promise<unknown>) => (await proxy.bill(work)).readUnits;

  test("a write costs a unit for each started KB of UTF-8", async () => {
    expect(await writes(() => put(sized("a", "1", 1024)))).toBe(1);
    expect(await writes(() => put(sized("a", "2", 1025)))).toBe(2);
    expect(await writes(() => put({ p: "a", s: "3", x: "漫".repeat(1000) }))).toBe(3);
  });

  test("a change costs the whole item, in the larger of its two forms", async () => {
    await put(sized("b", "1", 3500));

    expect(await writes(() => update("b", "SET y = :v", "y"))).toBe(4);
    expect(await writes(() => update("b", "REMOVE x"))).toBe(4);
    expect(await writes(() => db.delete({ TableName, Key: { p: "b", s: "1" } }))).toBe(1);
  });

  test("a failed condition still costs a write, and a throttled call nothing", async () => {
    await put(sized("c", "1", 2500));
    const again = () => put(sized("c", "1", 10), { ConditionExpression: "attribute_not_exists(p)" });

    expect(await writes(() => expect(again()).rejects.toThrow("conditional"))).toBe(3);
    proxy.throttle({ times: 1 });
    expect(await proxy.bill(() => put(sized("c", "2", 10)))).toMatchObject({
      writeUnits: 1,
      calls: { length: 2 },
    });
  });

  test("an index costs one write to enter, change or leave, two for a new key, and none otherwise", async () => {
    expect(await writes(() => put({ ...sized("d", "1", 2000), g: "old" }))).toBe(2 + 1);
    expect(await writes(() => update("d", "SET unseen = :v", "v"))).toBe(2);
    expect(await writes(() => update("d", "SET shown = :v", "v"))).toBe(2 + 1);
    expect(await writes(() => update("d", "SET g = :v", "new"))).toBe(2 + 2);
    expect(await writes(() => update("d", "REMOVE g"))).toBe(2 + 1);
  });

  test("a get costs a unit for each started 4 KB, or half if it may be stale, found or not", async () => {
    await put(sized("e", "1", 10 * 1024));
    const get = (s: string, more = {}) => reads(() => db.get({ TableName, Key: { p: "e", s }, ...more }));

    expect(await get("1", { ConsistentRead: true })).toBe(3);
    expect(await get("1", { ProjectionExpression: "s" })).toBe(1.5);
    expect(await get("missing")).toBe(0.5);
  });

  test("a query or a scan adds up what it reads before rounding, whatever it returns", async () => {
    for (const s of "0123456789") await put(sized("f", s, 4178));
    const query = { TableName, KeyConditionExpression: "p = :p", ExpressionAttributeValues: { ":p": "f" } };
    const filter = { FilterExpression: "x = :x", ExpressionAttributeValues: { ":p": "f", ":x": "none" } };

    expect(await reads(() => db.query({ ...query, ConsistentRead: true }))).toBe(11);
    expect(await reads(() => db.query({ ...query, ...filter, Select: "COUNT" }))).toBe(5.5);
    expect(await reads(() => db.query({ ...query, Limit: 2 }))).toBe(1.5);
    expect(await reads(() => db.scan({ TableName, ConsistentRead: true }))).toBeGreaterThanOrEqual(11);
  });

  test("a batch rounds each item by itself", async () => {
    const items = [sized("g", "1", 1536), sized("g", "2", 6656)];
    const requests = items.map((Item) => ({ PutRequest: { Item } }));
    const Keys = items.map(({ p, s }) => ({ p, s }));

    expect(await writes(() => db.batchWrite({ RequestItems: { [TableName]: requests } }))).toBe(2 + 7);
    expect(
      await reads(() => db.batchGet({ RequestItems: { [TableName]: { Keys, ConsistentRead: true } } })),
    ).toBe(1 + 2);
  });
});
