import { request as httpRequest } from "node:http";
import { describe, expect, test } from "vitest";
import { listen } from "../../local/http/listener.js";
import { compileFilter } from "../../local/streams/filter.js";
import { startFixture } from "./fixture/stack.js";

const { stack, db, ask, records, lines } = await startFixture();
const now = () => Math.floor(Date.now() / 1000);
const recordsOf = (pk: string) => records("StreamReader").filter(({ dynamodb }) => dynamodb.Keys.pk.S === pk);
const eventsOf = (pk: string) => recordsOf(pk).map(({ eventName }) => eventName);

describe("a stream", () => {
  test("tells inserts, changes and removals apart, and skips writes that change nothing", async () => {
    const TableName = "Images";
    const Key = { pk: "a" };
    await db.put({ TableName, Item: { ...Key, n: 1 } });
    expect((await db.put({ TableName, Item: { ...Key, n: 1 } })).Attributes).toBeUndefined();
    await db.put({ TableName, Item: { ...Key, n: 2 } });
    await expect(
      db.put({ TableName, Item: Key, ConditionExpression: "attribute_not_exists(pk)" }),
    ).rejects.toThrow();
    await db.delete({ TableName, Key });
    await db.delete({ TableName, Key });
    await db.batchWrite({ RequestItems: { Images: [{ PutRequest: { Item: Key } }] } });

    await expect.poll(() => eventsOf("a")).toEqual(["INSERT", "MODIFY", "REMOVE", "INSERT"]);
    expect(recordsOf("a")[1].dynamodb).toMatchObject({
      OldImage: { n: { N: "1" } },
      NewImage: { n: { N: "2" } },
    });
    expect(recordsOf("a")[2].userIdentity).toBeUndefined();
  });

  test("carries a resolver's updates, filtered, and with keys only", async () => {
    const update = (pk: string, name: string, condition?: object) =>
      ask("items", {
        operation: "UpdateItem",
        key: { pk: { S: pk } },
        update: {
          expression: "SET #name = :one",
          expressionNames: { "#name": name },
          expressionValues: { ":one": { N: 1 } },
        },
        condition,
      });
    await update("unseen", "a");
    await update("seen-1", "a");
    await update("seen-1", "a", { expression: "attribute_exists(pk)" });
    await update("seen-1", "b");

    await expect.poll(() => eventsOf("seen-1")).toEqual(["INSERT", "MODIFY", "MODIFY"]);
    expect(recordsOf("seen-1")[0].dynamodb).not.toHaveProperty("NewImage");
    expect(eventsOf("unseen")).toEqual([]);
  });

  test("gives up on a failing record after the mapping's retries, and goes on", async () => {
    await db.put({ TableName: "Items", Item: { pk: "seen-poison" } });
    await stack.idle();
    await db.put({ TableName: "Items", Item: { pk: "seen-after" } });
    await expect.poll(() => eventsOf("seen-after")).toEqual(["INSERT"]);
    await expect.poll(() => eventsOf("seen-poison")).toHaveLength(3);
    expect(lines("ItemsMapping")).toEqual(["Dropped 1 stream records after 3 attempts."]);
  });

  test.each([
    [{ a: ["x", "y"] }, true],
    [{ a: ["x"], b: { c: [2] } }, false],
    [{ a: [{ suffix: "x" }] }, true],
    [{ a: [{ "anything-but": ["x"] }] }, false],
    [{ a: [{ "anything-but": { prefix: "y" } }] }, true],
    [{ missing: { deep: [{ exists: false }] } }, true],
    [{ b: [{ exists: true }] }, false],
  ])("filter %j passes a record: %s", (pattern, passes) => {
    const FilterCriteria = { Filters: [{ Pattern: JSON.stringify(pattern) }] };
    expect(
      compileFilter({ EventSourceArn: "", FunctionName: "", FilterCriteria })({ a: "x", b: { c: 1 } }),
    ).toBe(passes);
  });
});

describe("time to live", () => {
  test("removes only expired items, in DynamoDB's name", async () => {
    const ttls = { "seen-expired": now() - 1, live: now() + 3600, "not a number": "1" };
    for (const [pk, ttl] of Object.entries(ttls)) await db.put({ TableName: "Items", Item: { pk, ttl } });
    await stack.sweepExpired();

    const { Items } = await db.scan({ TableName: "Items" });
    expect(
      Items?.map(({ pk }) => pk)
        .filter((pk) => pk in ttls)
        .sort(),
    ).toEqual(["live", "not a number"]);
    await expect
      .poll(() => recordsOf("seen-expired")[1])
      .toMatchObject({
        eventName: "REMOVE",
        userIdentity: { type: "Service", principalId: "dynamodb.amazonaws.com" },
      });
  });

  test("is swept without being asked", async () => {
    const eager = await startFixture({ ttlSweepSeconds: 0.2 });
    await eager.db.put({ TableName: "Items", Item: { pk: "a", ttl: now() } });
    await expect.poll(async () => (await eager.db.scan({ TableName: "Items" })).Count).toBe(0);
  });
});

test("a resolver is denied an action that its role lacks", async () => {
  const { error } = await ask("items", { operation: "DeleteItem", key: { pk: { S: "a" } } });
  expect(error.type).toBe("DynamoDB:AccessDeniedException");
});

test("another DynamoDB gets one request for each call, even when the connection drops", async () => {
  const actions: unknown[] = [];
  let drops = false;
  const proxy = await listen({ log: () => undefined });
  proxy.serve({
    async request(request, response) {
      actions.push(request.headers["x-amz-target"]);
      if (drops) return void response.destroy();
      const forwarded = httpRequest(
        stack.dynamodbEndpoint,
        { method: "POST", headers: request.headers },
        (reply) => reply.pipe(response.writeHead(reply.statusCode!)),
      );
      request.pipe(forwarded);
    },
  });
  const remote = await startFixture({ dynamodbEndpoint: proxy.origin });
  const put = () =>
    remote.ask("items", { operation: "PutItem", key: { pk: { S: "seen-remote" } }, attributeValues: {} });

  actions.length = 0;
  expect((await put()).result).toEqual({ pk: "seen-remote" });
  drops = true;
  expect((await put()).error.type).toBe("DynamoDB:ServiceUnavailable");
  expect(actions).toEqual(["DynamoDB_20120810.PutItem", "DynamoDB_20120810.PutItem"]);
  await expect.poll(() => remote.records("StreamReader")).toMatchObject([{ eventName: "INSERT" }]);
  await proxy.close();
});
