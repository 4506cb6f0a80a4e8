import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { relayTo, startApi, type TestApi } from "./fixture.js";

let api: TestApi;
beforeAll(async () => {
  const fields = ["table", "otherTable", "lambda"].map((name) => `${name}(request: AWSJSON): AWSJSON`);
  api = await startApi({
    schema: `type Query { ${fields.join(" ")} }`,
    resolvers: {
      "Query.table": relayTo("Table"),
      "Query.otherTable": relayTo("Table"),
      "Query.lambda": relayTo("Lambda"),
    },
    lambda: `if (event.fail) throw new Error("Broken.");
      console.log("got " + event.name);
      if (event.hang) await new Promise((resolve) => setTimeout(resolve, 100_000));
      return { echo: event };`,
  });
});
afterAll(() => api.stop());

const send = (request: object, field = "table") =>
  api.json(`query ($request: AWSJSON) { ${field}(request: $request) }`, { request: JSON.stringify(request) });

describe("DynamoDB", () => {
  const keyOf = (pk: string, sk = "1") => ({ pk: { S: pk }, sk: { S: sk } });
  const put = (key: object, attributeValues: object, condition?: object) =>
    send({ operation: "PutItem", key, attributeValues, condition });
  const absent = { expression: "attribute_not_exists(pk)" };
  const failed = {
    result: null,
    error: { type: "DynamoDB:ConditionalCheckFailedException", message: expect.any(String) },
  };

  test("typed values go in, and plain JSON comes out", async () => {
    const key = keyOf("types");
    const item = {
      pk: "types",
      sk: "1",
      n: 0.5,
      none: null,
      bytes: "AAEC",
      list: [false, "", { zero: 0 }],
      set: [2],
    };
    const written = await put(key, {
      n: { N: 0.5 },
      none: { NULL: null },
      bytes: { B: "AAEC" },
      list: { L: [{ BOOL: false }, { S: "" }, { M: { zero: { N: 0 } } }] },
      set: { NS: [2] },
    });
    expect(written).toEqual({ result: item });
    expect(await send({ operation: "GetItem", key, consistentRead: true })).toEqual({ result: item });
    expect(await send({ operation: "DeleteItem", key })).toEqual({ result: item });
    expect(await send({ operation: "GetItem", key })).toEqual({ result: null });
  });

  test("a failed put succeeds with the stored item if only ignored attributes differ", async () => {
    const key = keyOf("put");
    const condition = { ...absent, equalsIgnore: ["nonce"] };
    await put(key, { text: { S: "a" }, nonce: { N: 1 } }, condition);
    expect((await put(key, { text: { S: "a" }, nonce: { N: 2 } }, condition)).result.nonce).toBe(1);
    expect(await put(key, { text: { S: "b" }, nonce: { N: 1 } }, condition)).toEqual(failed);
    expect(await put(key, { nonce: { N: 1 } }, condition)).toEqual(failed);
    expect(await put(key, { text: { S: "a" }, nonce: { N: 2 } }, absent)).toEqual(failed);
  });

  test("a failed delete succeeds only if the item is absent, and a failed update never", async () => {
    const key = keyOf("delete");
    const condition = { expression: "attribute_exists(nothing)" };
    expect(await send({ operation: "DeleteItem", key, condition })).toEqual({ result: null });
    await put(key, {});
    expect(await send({ operation: "DeleteItem", key, condition })).toEqual(failed);
    expect(
      await send({ operation: "UpdateItem", key, condition, update: { expression: "REMOVE a" } }),
    ).toEqual(failed);
  });

  test("a page token is opaque, and good only where it was issued", async () => {
    for (const sk of ["1", "2", "3"]) await put(keyOf("pages", sk), {});
    const query = { expression: "pk = :pk", expressionValues: { ":pk": { S: "pages" } } };
    const page = (nextToken: unknown, field?: string) =>
      send({ operation: "Query", query, limit: 2, scanIndexForward: false, nextToken }, field);
    const { items, nextToken } = (await page(null)).result;
    expect(items).toMatchObject([{ sk: "3" }, { sk: "2" }]);
    expect(Buffer.from(nextToken, "base64").toString()).not.toContain("pages");
    expect((await page(nextToken)).result).toEqual({
      items: [{ pk: "pages", sk: "1" }],
      nextToken: null,
      scannedCount: 1,
    });
    for (const reply of [
      await page(nextToken, "otherTable"),
      await page(`${nextToken}!`),
      await page(""),
      await page("AAAA"),
    ]) {
      expect(reply.error.type).toBe("DynamoDB:UserIllegalArgumentException");
    }
  });

  const key = keyOf("refused");
  const set = (N: number) => ({ expression: "SET a = :a", expressionValues: { ":a": { N } } });
  test.each([
    [{ operation: "Scan" }, "must be one of"],
    [{ operation: "UpdateItem", key, update: set(1), returnValues: "ALL_OLD" }, "'$[returnValues]'"],
    [
      { operation: "PutItem", key, condition: { ...absent, returnValuesOnConditionCheckFailure: true } },
      "Unsupported element",
    ],
    [
      { operation: "PutItem", key, condition: { ...absent, expressionNames: { "#a": "a" } } },
      "unused in expressions: #a",
    ],
    [
      { operation: "UpdateItem", key, update: set(1), condition: { ...set(2), expression: "a = :a" } },
      "two meanings",
    ],
    [{ operation: "PutItem", key, attributeValues: { a: "untyped" } }, "Expected typed values"],
    [{ operation: "PutItem", key, attributeValues: { a: { S: null } } }, "Expected typed values"],
  ])("%j is refused", async (request, message) => {
    await expect(send(request)).rejects.toThrow(message);
    expect(await send({ operation: "GetItem", key })).toEqual({ result: null });
  });
});

describe("Lambda", () => {
  const invoke = (payload: object, invocationType?: string) =>
    send({ operation: "Invoke", payload, invocationType }, "lambda");

  test("gives its result, or its failure as ctx.error", async () => {
    expect(await invoke({ name: "call" })).toEqual({ result: { echo: { name: "call" } } });
    expect(await invoke({ fail: true })).toEqual({
      result: null,
      error: { type: "Lambda:Unhandled", message: "Broken." },
    });
  });

  test("an Event call gives null, and runs", async () => {
    expect(await invoke({ name: "event" }, "Event")).toEqual({ result: null });
    await expect.poll(() => api.logs.join()).toContain("got event");
  });

  test("a request ends after 30 seconds", async () => {
    const timers = vi.spyOn(globalThis, "setTimeout");
    onTestFinished(() => {
      timers.mockRestore();
    });
    const reply = invoke({ name: "hang", hang: true });
    await expect.poll(() => api.logs.join()).toContain("got hang");
    timers.mock.calls.find(([, delay]) => delay === 30_000)?.[0]();
    await expect(reply).rejects.toThrow("ExecutionTimeout");
  });
});
