import fc from "fast-check";
import { getIntrospectionQuery } from "graphql";
import { afterAll, beforeAll, expect, test } from "vitest";
import { returning, startApi, type TestApi } from "./fixture.js";

let api: TestApi;
beforeAll(async () => {
  api = await startApi({
    schema: `enum Kind { BOOK }
      input Note { id: ID!  text: String  n: Int  kind: Kind  at: AWSDateTime  json: AWSJSON  notes: [Note!] }
      type Query { echo(note: Note): AWSJSON  size(text: String!): Int  twice(text: String!): String  self: Query }
      type Subscription { tick: Int }`,
    resolvers: {
      "Query.echo": returning("ctx.args.note"),
      "Query.size": returning("ctx.args.text.length"),
      "Query.twice": returning("ctx.args.text + ctx.args.text"),
    },
  });
});
afterAll(() => api.stop());

const ECHO = "query ($note: Note!) { echo(note: $note) }";
const body = (query: string) => JSON.stringify({ query });
const times = (count: number, part: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => part(index)).join(" ");

test.each([
  [undefined, "Variable 'note' of type Note! is required"],
  ["SECRET", "Variable 'note' has an invalid value. Expected Note"],
  [{ text: "SECRET" }, 'Field "id" of required type'],
  [{ id: null, text: "SECRET" }, "'note.id' has an invalid value. Expected non-nullable"],
  [{ id: 1, extra: "SECRET" }, 'Field "extra" is not defined'],
  [{ id: 1, text: ["SECRET"] }, "'note.text' has an invalid value. Expected String"],
  [{ id: 1, n: "SECRET" }, "'note.n' has an invalid value. Expected Int"],
  [
    { id: 1, notes: [{ id: 2, kind: "SECRET" }] },
    "'note.notes.0.kind' has an invalid value. Expected Kind (BOOK)",
  ],
  [{ id: 1, json: "{SECRET" }, "'note.json' has an invalid value. Expected AWSJSON"],
  [{ id: 1, json: { a: "SECRET" } }, "Expected AWSJSON"],
  [{ id: 1, json: "[".repeat(1001) + "]".repeat(1001) }, "nested 1000 deep at most"],
  ...["SECRET", "2026-02-30T00:00:00Z", "2026-01-01T00:00:00", "2026-01-01T25:00:00Z", 5].map((at) => [
    { id: 1, at },
    "Expected AWSDateTime",
  ]),
])("bad variable %# is named and not quoted", async (note, message) => {
  const reply = await api.request(ECHO, { note });
  expect(reply).toMatchObject({
    status: 200,
    data: null,
    errors: [{ message: expect.stringContaining(message as string) }],
  });
  expect(JSON.stringify(reply)).not.toContain("SECRET");
});

test.each([
  ['{ echo(note: "SECRET") }', "Argument 'note' has an invalid value. Expected Note"],
  ['{ echo(note: { id: 1, n: "SECRET" }) }', "in a field of Note. Expected Int"],
  ["{ echo(note: { id: 1, kind: SECRET }) }", "Expected Kind"],
  ['{ echo(note: { id: 1, json: "SECRET" }) }', "Expected AWSJSON"],
  ['{ echo(note: { text: "SECRET" }) }', 'Field "Note.id" of required type'],
  ['query ($n: Int = "SECRET") { echo(note: { id: 1, n: $n }) }', "A variable's default"],
  ['{ size(text "SECRET") }', 'Syntax error: Expected ":"'],
  ['"SECRET" "SECRET"', "Syntax error"],
  ['{ size(text: "SECRET) }', "Syntax error: Unterminated string"],
  ["SECRET", "Syntax error: Unexpected Name"],
])("%s is explained and not quoted", async (query, message) => {
  const { errors } = await api.request(query);
  expect(errors[0].message).toContain(message);
  expect(JSON.stringify(errors)).not.toContain("SECRET");
});

test.each([
  ["valid JSON", ""],
  ["nested 1000 deep", "[".repeat(100_000) + "]".repeat(100_000)],
  ["Batches", `[${body("{ echo }")}]`],
  ["string named query", "{}"],
  ["variables must be an object", '{"query":"{ echo }","variables":[]}'],
  ["operationName must name", body("query A { echo } query B { echo }")],
  ["need a WebSocket", body("subscription { tick }")],
  ["nested more than 100", body("{ self ".repeat(5000))],
  ["more than 15000 tokens", body(`{ ${times(20_000, (n) => `a${n}: echo`)} }`)],
  ["more than 255 characters", body(`{ ${"a".repeat(256)}: echo }`)],
  ["more than 50 times", body(`{ ${"echo ".repeat(10_000)} }`)],
  [
    "more than 10000 selections",
    body(
      `{ ...F0 } ${times(40, (n) => `fragment F${n} on Query { a: self { ...F${n + 1} } b: self { ...F${n + 1} } }`)}`,
    ),
  ],
])("400: %s", async (message, text) => {
  expect(await api.post(text)).toMatchObject({
    status: 400,
    errors: [{ errorType: "MalformedHttpRequestException", message: expect.stringContaining(message) }],
  });
});

test.each([
  ["{ ...F } fragment F on Query { ...F }", "within itself"],
  ["{ missing }", 'Cannot query field "missing"'],
  ["mutation { echo }", "no mutations"],
])("%s is invalid", async (query, message) => {
  expect((await api.request(query)).errors[0].message).toContain(message);
});

test("the standard introspection query works", async () => {
  const { data } = await api.request(getIntrospectionQuery());
  expect(data.__schema.types).toContainEqual(expect.objectContaining({ name: "AWSJSON" }));
});

test("450,000 characters reach the resolver, and a body over 4 MB is refused", async () => {
  const size = (text: string) => api.request("query ($text: String!) { size(text: $text) }", { text });
  expect((await size("漫".repeat(450_000))).data).toEqual({ size: 450_000 });
  expect(await size("a".repeat(5_000_000))).toMatchObject({ status: 413 });
  const stream = new Blob(["a".repeat(5_000_000)]).stream();
  expect((await fetch(api.graphqlUrl, { method: "POST", body: stream, duplex: "half" })).status).toBe(413);
});

test("a reply over 5 MB is an error", async () => {
  const reply = await api.request("query ($text: String!) { twice(text: $text) }", {
    text: "a".repeat(2_700_000),
  });
  expect(reply).toMatchObject({ data: null, errors: [{ message: expect.stringContaining("too large") }] });
});

test("only POST and a preflight are answered", async () => {
  expect((await fetch(api.graphqlUrl)).status).toBe(405);
  const headers = { "access-control-request-headers": "authorization" };
  const preflight = await fetch(api.graphqlUrl, { method: "OPTIONS", headers });
  expect([preflight.status, preflight.headers.get("access-control-allow-headers")]).toEqual([
    204,
    "authorization",
  ]);
});

test("bytes that are not UTF-8 are refused, not repaired", async () => {
  const bytes = Buffer.from(body('{ size(text: "\xff") }'), "latin1");
  const response = await fetch(api.graphqlUrl, {
    method: "POST",
    headers: { authorization: (await api.user()).token },
    body: bytes,
  });
  expect(await response.text()).toContain("must be UTF-8");
});

test("any body gets data or an explained refusal, which quotes no value", async () => {
  const value = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom("SECRET", ["SECRET"], { id: "SECRET" }),
  );
  const note = fc.dictionary(
    fc.constantFrom("id", "text", "n", "kind", "at", "json", "notes", "__proto__"),
    value,
  );
  const words = '{ } ( ) [ ] : ! $note @skip ... query echo note id n self Note "SECRET" 1 null'.split(" ");
  const valid = 'query ( $note : Note ) { self { echo ( note : $note ) } size ( text : "SECRET" ) }'.split(
    " ",
  );
  const damaged = fc
    .tuple(fc.nat(valid.length), fc.nat(2), fc.array(fc.constantFrom(...words), { maxLength: 3 }))
    .map(([at, cut, added]) => valid.toSpliced(at, cut, ...added).join(" "));
  const bodies = fc.oneof(
    fc.string({ unit: "binary" }),
    fc
      .record({ query: value, variables: value, operationName: value }, { requiredKeys: [] })
      .map((each) => JSON.stringify(each).replaceAll("SECRET", "a")),
    damaged.map(body),
    note.map((each) => JSON.stringify({ query: ECHO, variables: { note: each } })),
  );
  await fc.assert(
    fc.asyncProperty(bodies, async (text) => {
      const { status, data, errors } = await api.post(text);
      expect([200, 400]).toContain(status);
      expect(data ?? errors[0].message).toBeTruthy();
      expect(JSON.stringify(errors ?? [])).not.toMatch(/SECRET|InternalFailure/);
    }),
    { seed: 2, numRuns: 600 },
  );
});
