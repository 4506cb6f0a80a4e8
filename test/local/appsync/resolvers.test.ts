import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { LocalStackError } from "../../../local/index.js";
import { type Blueprint, type Code, returning, startApi, type TestApi } from "./fixture.js";

/** Notes each handler in the stash, and returns early where the arguments say. */
const traced = (name: string): Code => {
  const handler = (
    label: string,
    value: string,
  ) => `ctx.stash.trace = (ctx.stash.trace ?? []).concat("${label}");
    if (ctx.args.at === "${label}") runtime.earlyReturn("early", { skipTo: ctx.args.skipTo });
    return ${value};`;
  return {
    request: handler(`${name}?`, `{ payload: ctx.prev.result + "${name}" }`),
    response: handler(`${name}!`, "ctx.result"),
  };
};

let api: TestApi;
beforeAll(async () => {
  api = await startApi({
    api: { EnvironmentVariables: { SHOP: "manga" }, ResolverCountLimit: 3, QueryDepthLimit: 3 },
    schema: `type Book { id: ID  title: String  list: [String]  next: Book  shout: String }
      type Query {
        trace(at: String, skipTo: String): AWSJSON
        args(a: Int = 1, b: Int = 2, c: Int = 3, json: AWSJSON): AWSJSON
        context: AWSJSON  book: Book  failing: Book  warning: Int  denied: Int  restash: Int  early: Int  count: Int
      }
      type Mutation { add(n: Int!): Int }`,
    resolvers: {
      "Query.trace": {
        request: 'if (ctx.args.at === "start") runtime.earlyReturn("early"); return "0";',
        response: "return [ctx.stash.trace ?? [], ctx.prev.result];",
        steps: [traced("a"), traced("b")],
      },
      "Query.args": returning("ctx.args"),
      "Query.context": returning(
        "{ env: ctx.env, info: ctx.info, type: ctx.request.headers['content-type'] }",
      ),
      "Query.book": returning("{ title: 'Akira', list: ctx.info.selectionSetList }"),
      "Book.shout": returning("ctx.source.title.toUpperCase()"),
      "Query.failing": { request: "util2.error('No.', 'Sold', { id: 1, title: 'x' }, { left: 0 });" },
      "Query.warning": { response: "util.appendError('Careful.', 'Low'); return 1;" },
      "Query.denied": { request: "util.unauthorized();" },
      "Query.restash": { request: "ctx.stash = {};" },
      "Query.early": { request: "runtime.earlyReturn(7);", response: "return 8;" },
      "Query.count": returning("'SECRET'"),
      "Mutation.add": {
        source: "Table",
        request: `return { operation: "UpdateItem", key: util.dynamodb.toMapValues({ pk: "sum", sk: "sum" }),
          update: { expression: "ADD n :n", expressionValues: { ":n": { N: ctx.args.n } } } };`,
        response: "return ctx.result.n;",
      },
    },
  });
});
afterAll(() => api.stop());

test.each([
  [undefined, undefined, ["a?", "a!", "b?", "b!"], "0ab"],
  ["start", undefined, [], "early"],
  ["a?", undefined, ["a?", "b?", "b!"], "earlyb"],
  ["a?", "END", ["a?"], "early"],
  ["a!", "END", ["a?", "a!"], "early"],
])("a pipeline with an early return at %s, skipping to %s", async (at, skipTo, trace, result) => {
  const query = "query ($at: String, $skipTo: String) { trace(at: $at, skipTo: $skipTo) }";
  expect(await api.json(query, { at, skipTo })).toEqual([trace, result]);
});

test("a unit resolver's early return skips its response handler", async () => {
  expect((await api.request("{ early }")).data).toEqual({ early: 7 });
});

test("the schema's defaults are withheld, and a variable's default and a null are passed", async () => {
  expect(await api.json("{ args }")).toEqual({});
  expect(await api.json("query ($a: Int, $b: Int = 9) { args(a: $a, b: $b, c: null) }")).toEqual({
    b: 9,
    c: null,
  });
});

test.each(['{"score":0.1,"none":null,"list":[],"__proto__":{"a":1}}', '"text"', "false", "null"])(
  "AWSJSON %s arrives parsed",
  async (json) => {
    const { data } = await api.request("query ($json: AWSJSON) { args(json: $json) }", { json });
    expect(data.args).toBe(`{"json":${json}}`);
  },
);

test("ctx has the environment, the headers, the field and its source", async () => {
  expect(await api.json("query ($on: Boolean!) { context @include(if: $on) }", { on: true })).toEqual({
    env: { SHOP: "manga" },
    info: { fieldName: "context", parentTypeName: "Query", variables: { on: true } },
    type: "application/json",
  });
  expect((await api.request("{ book { shout } }")).data).toEqual({ book: { shout: "AKIRA" } });
});

test("selectionSetList expands fragments, lists aliases alone, and leaves out what is skipped", async () => {
  const { data } = await api.request(
    "{ book { list name: title id @skip(if: true) ...F } } fragment F on Book { next { ... on Book { id } } }",
  );
  expect(data.book.list).toEqual(["list", "name", "next", "next/id"]);
});

test("util.error fails the field in AppSync's shape, with data cut to the selection", async () => {
  expect(await api.request("{ failing { id } early }")).toEqual({
    status: 200,
    data: { failing: null, early: 7 },
    errors: [
      {
        message: "No.",
        errorType: "Sold",
        data: { id: 1 },
        errorInfo: { left: 0 },
        path: ["failing"],
        locations: [{ line: 1, column: 3 }],
      },
    ],
  });
});

test.each([
  ["warning", 1, "Low"],
  ["denied", null, "Unauthorized"],
  ["restash", null, "Code"],
  ["count", null, null],
])("%s gives %s and an error of type %s", async (field, value, errorType) => {
  const reply = await api.request(`{ ${field} }`);
  expect(reply).toMatchObject({ data: { [field]: value }, errors: [{ errorType, path: [field] }] });
  expect(JSON.stringify(reply)).not.toContain("SECRET");
});

test("a mutation's fields run one after another", async () => {
  const { data } = await api.request("mutation { a: add(n: 1) b: add(n: 10) c: add(n: 100) }");
  expect(data).toEqual({ a: 1, b: 11, c: 111 });
});

test("the API's resolver count and depth limits hold", async () => {
  expect(await api.request("{ a: early b: early c: early d: early }")).toMatchObject({
    data: { a: 7, b: 7, c: 7, d: null },
    errors: [{ errorType: "ResolverExecutionLimitReached" }],
  });
  expect((await api.request("{ book { next { id } } }")).errors).toBeUndefined();
  const deep = await api.request("{ book { ...F } } fragment F on Book { next { next { id } } }");
  expect(deep.errors).toMatchObject([{ errorType: "QueryDepthLimitReached" }]);
});

describe("other templates", () => {
  const schema = "type Query { a(text: String): Int }";
  async function start(blueprint: Partial<Blueprint>) {
    const started = await startApi({ schema, ...blueprint });
    onTestFinished(() => started.stop());
    return started;
  }

  test.each<[Partial<Blueprint>, string]>([
    [{ resolvers: { "Query.a": { prelude: `// ${"漫".repeat(11_000)}` } } }, "the limit is 32768"],
    [{ resolvers: { "Query.a": { steps: Array(11).fill({}) } } }, "Querya: it has 11 functions"],
    [{ resolvers: { "Query.b": {} } }, "the schema has no Query.b"],
    [{ resolvers: { "Query.a": { source: "Lambda" } } }, "no data source named Lambda"],
    [{ api: { AuthenticationType: "API_KEY" } }, "no API_KEY authorization"],
    [{ schema: `${schema} enum Size { "Small." S }` }, "Size.S must have no description"],
    [
      {
        schema: `${schema} type Mutation { m: Int } type Subscription { s: ID @aws_subscribe(mutations: ["m"]) }`,
      },
      "needs a mutation m that returns ID",
    ],
  ])("start-up refusal %#", async (blueprint, message) => {
    const starting = start(blueprint);
    await expect(starting).rejects.toThrow(message);
    await expect(starting).rejects.toBeInstanceOf(LocalStackError);
  });

  test("introspection can be turned off", async () => {
    const query = "{ __schema { queryType { name } } }";
    const closed = await start({ api: { IntrospectionConfig: "DISABLED" } });
    expect((await closed.request(query)).errors[0].message).toContain("introspection has been disabled");
    expect((await api.request(query)).errors).toBeUndefined();
  });

  test.each([
    [undefined, []],
    [{ FieldLogLevel: "ERROR", ExcludeVerboseContent: true }, ["Failure"]],
    [{ FieldLogLevel: "ERROR" }, ["Failure", "SECRET"]],
    [{ FieldLogLevel: "INFO", ExcludeVerboseContent: true }, ["hello", "Failure"]],
  ])("LogConfig %j logs %j", async (LogConfig, expected) => {
    const request = "console.log('hello'); util.error('No.', 'Failure');";
    const logging = await start({ api: { LogConfig }, resolvers: { "Query.a": { request } } });
    await logging.request('{ a(text: "SECRET") }');
    expect(logging.logs.join().match(/hello|Failure|SECRET/g) ?? []).toEqual(expected);
  });
});
