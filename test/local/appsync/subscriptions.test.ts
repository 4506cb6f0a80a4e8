import { Amplify } from "aws-amplify";
import { generateClient } from "aws-amplify/api";
import { decodeJWT } from "aws-amplify/auth";
import { Hub } from "aws-amplify/utils";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { Broker } from "../../../local/appsync/realtime/broker.js";
import { startApi, type TestApi } from "./fixture.js";
import { openSocket } from "./socket.js";

let api: TestApi;
beforeAll(async () => {
  const both = "@aws_iam @aws_cognito_user_pools";
  const hears = '@aws_subscribe(mutations: ["say"])';
  const roomIs = (value: string) =>
    `{ filterGroup: [{ filters: [{ fieldName: "room", operator: "eq", value: ${value} }] }] }`;
  api = await startApi({
    schema: `type Line ${both} { id: ID!  room: ID  text: String  json: AWSJSON }
      type Query { ping: Int }
      type Mutation ${both} { say(room: ID, text: String, json: AWSJSON): Line  evict(room: ID!, times: Int!): Int }
      type Subscription {
        onLine(room: ID): Line ${both} ${hears}
        onRoom(name: ID!): Line ${hears}
        misplaced: Line ${hears}
      }`,
    resolvers: {
      "Mutation.say": {
        response: `if (ctx.args.text === "abort") util.error("No.");
          return ctx.args.text === "null" ? null : { id: 1, ...ctx.args };`,
      },
      "Mutation.evict": {
        response: `[1, 2, 3, 4, 5, 6].slice(0, ctx.args.times).forEach(() =>
          extensions.invalidateSubscriptions({ subscriptionField: "onRoom", payload: { room: ctx.args.room } }));`,
      },
      "Subscription.onRoom": {
        steps: [{ request: 'if (ctx.args.name === "private") util.unauthorized(); return {};' }],
        response: `extensions.setSubscriptionFilter(${roomIs("ctx.args.name")});
          extensions.setSubscriptionInvalidationFilter(${roomIs("ctx.args.name")});`,
      },
      "Subscription.misplaced": { request: `extensions.setSubscriptionFilter(${roomIs("1")});` },
    },
  });
});
afterAll(() => api.stop());

const ON_LINE = "subscription { onLine { text } }";
const say = (line: object, selection = "id room text json") =>
  api.request(
    `mutation ($room: ID, $text: String, $json: AWSJSON) { said: say(room: $room, text: $text, json: $json) { ${selection} } }`,
    line,
  );

async function listen(selection: string) {
  const subscription = await api.subscribe(`subscription { ${selection} }`);
  onTestFinished(() => {
    subscription.close();
  });
  return subscription;
}

async function connect() {
  const client = await openSocket(api);
  await client.init();
  return client;
}

describe("publishing", () => {
  test.each([
    ["onLine", ["1", "2", "3", "4", "5"]],
    ['onLine(room: "a")', ["2", "4"]],
    ["onLine(room: null)", ["3", "5"]],
    ['onRoom(name: "a")', ["2", "4"]],
  ])("%s hears %j", async (field, texts) => {
    const subscription = await listen(`${field} { text }`);
    for (const [index, room] of ["b", "a", null, "a", undefined].entries())
      await say({ room, text: `${index + 1}` });
    expect(await subscription.received(texts.length)).toEqual(texts.map((text) => ({ text })));
  });

  test("subscribers get only what the mutation's caller selected, under its own name", async () => {
    const subscription = await listen("onLine { room words: text json }");
    const line = { room: "a", text: "hi", json: '{"a":[1]}' };
    await say(line);
    await say(line, "room renamed: text");
    expect(await subscription.received(2)).toEqual([
      { room: "a", words: "hi", json: '{"a":[1]}' },
      { room: "a", words: null, json: null },
    ]);
  });

  test("an unselected field is an error if it is non-null, and matches no filter", async () => {
    const strict = await listen("onLine { id }");
    const filtered = await listen('onLine(room: "a") { text }');
    await say({ room: "a", text: "partial" }, "text");
    await say({ room: "a", text: "whole" });
    expect(await strict.received(2)).toEqual([null, { id: "1" }]);
    expect(JSON.stringify(strict.messages)).toContain("Cannot return null for non-nullable");
    expect(await filtered.received(1)).toEqual([{ text: "whole" }]);
  });

  test("an abort, a null and a payload over 240 KB publish nothing", async () => {
    const subscription = await listen("onLine { room }");
    for (const text of ["abort", "null", "a".repeat(240 * 1024)]) await say({ room: "lost", text });
    await say({ room: "kept", text: "a".repeat(239 * 1024) });
    expect(await subscription.received(1)).toEqual([{ room: "kept" }]);
  });

  test("an invalidation completes the matching subscription and closes its connection", async () => {
    const evicted = await connect();
    await evicted.start("1", 'subscription { onRoom(name: "a") { text } }');
    const other = await listen('onRoom(name: "b") { text }');
    expect((await api.request('mutation { evict(room: "a", times: 5) }')).errors).toBeUndefined();
    expect(await evicted.next()).toEqual({
      type: "complete",
      id: "1",
      payload: { message: "Subscription complete." },
    });
    expect(await evicted.closed).toBe(1000);
    await say({ room: "b", text: "still here" });
    expect(await other.received(1)).toEqual([{ text: "still here" }]);
    expect((await api.request('mutation { evict(room: "a", times: 6) }')).errors[0].message).toContain(
      "5 times",
    );
  });
});

describe("the protocol", () => {
  test.each([
    ["a forged token", { token: "forged" }, {}, /invalid/],
    ["an IAM handshake that lacks a header", undefined, { accept: undefined }, /must also sign accept/],
  ])("%s is refused", async (_, identity, headers, cause) => {
    for (const known of [api.admin, await api.user()]) await (await openSocket(api, known)).init();
    const stranger = await openSocket(api, identity, headers);
    stranger.send({ type: "connection_init" });
    expect(await stranger.next()).toMatchObject({
      type: "connection_error",
      payload: { errors: [{ errorCode: 401, message: expect.stringMatching(cause) }] },
    });
    expect(await stranger.closed).toBe(1008);
  });

  test("a refused start names the cause, and leaves the connection and the id usable", async () => {
    const client = await openSocket(api);
    const refusal = async (...args: Parameters<typeof client.start>) =>
      (await client.start(...args)).payload?.errors?.[0].errorType;
    expect(await refusal("1", ON_LINE)).toBe("UnsupportedOperation");
    await client.init();
    expect(await refusal("1", ON_LINE, {})).toBe("UnauthorizedException");
    expect(await refusal("1", ON_LINE, api.limited)).toBe("Unauthorized");
    expect(await refusal("1", 'subscription { onRoom(name: "private") { id } }')).toBe("Unauthorized");
    expect(await refusal("1", "subscription { misplaced { id } }")).toBe("Code");
    expect(await refusal("1", "mutation { say { id } }")).toBe("UnsupportedOperation");
    expect(await client.start("1", ON_LINE)).toEqual({ type: "start_ack", id: "1" });
    expect(await refusal("1", ON_LINE)).toBe("DuplicatedOperationError");
  });

  test("a connection holds 200 subscriptions, and stop frees one", async () => {
    const client = await connect();
    for (let id = 0; id < 200; id++) expect((await client.start(`${id}`, ON_LINE)).type).toBe("start_ack");
    expect((await client.start("more", ON_LINE)).payload?.errors).toMatchObject([
      { errorType: "MaxSubscriptionsReachedError" },
    ]);
    client.send({ type: "stop", id: "0" });
    expect(await client.next()).toEqual({ type: "complete", id: "0" });
    expect((await client.start("more", ON_LINE)).type).toBe("start_ack");
  });

  test("keep-alives come every minute", async () => {
    const timers = vi.spyOn(globalThis, "setInterval");
    onTestFinished(() => {
      timers.mockRestore();
    });
    const client = await connect();
    timers.mock.calls.find(([, delay]) => delay === 60_000)?.[0]();
    await expect.poll(() => client.messages).toEqual([{ type: "ka" }, { type: "ka" }]);
  });

  test("a stop or a disconnect leaves no subscription behind, even in mid-start", async () => {
    const ends: ReturnType<typeof vi.fn>[] = [];
    const add = vi
      .spyOn(Broker.prototype, "add")
      .mockImplementation(() => ends[ends.push(vi.fn()) - 1] as () => void);
    onTestFinished(() => {
      add.mockRestore();
    });
    const ended = () => ends.map((end) => end.mock.calls.length > 0);
    const client = await connect();
    await client.start("kept", ON_LINE);
    client.send(await client.startMessage("stopped", ON_LINE));
    client.send({ type: "stop", id: "stopped" });
    await expect.poll(ended).toEqual([false, true]);
    client.send(await client.startMessage("dropped", ON_LINE));
    client.socket.close();
    await expect.poll(ended).toEqual([true, true, true]);
  });

  test("an oversized frame, or text that is not UTF-8, closes the connection", async () => {
    const [large, broken] = [await connect(), await connect()];
    large.socket.send("a".repeat(256 * 1024 + 1));
    broken.socket.send(Buffer.from([0xff]), { binary: false });
    expect([await large.closed, await broken.closed]).toEqual([1009, 1007]);
  });

  test("any garbage gets an error, and the connection goes on", async () => {
    const client = await connect();
    const junk = fc.jsonValue({ maxDepth: 2 });
    const { token } = await api.user();
    const authorization = fc.oneof(junk, fc.constant({ Authorization: token }));
    const data = fc.oneof(
      junk,
      fc.json(),
      fc.string().map((query) => JSON.stringify({ query })),
    );
    const payload = fc.oneof(junk, fc.record({ data, extensions: fc.record({ authorization }) }));
    const message = fc.record({
      type: fc.oneof(junk, fc.constant("start")),
      id: fc.oneof(junk, fc.constant("1")),
      payload,
    });
    const frames = fc.oneof(fc.uint8Array(), fc.json(), {
      arbitrary: message.map((each) => JSON.stringify(each)),
      weight: 8,
    });
    await fc.assert(
      fc.asyncProperty(frames, async (frame) => {
        client.socket.send(frame);
        const reply = await client.next();
        expect(reply.type).toBe("error");
        expect(reply.payload?.errors?.[0].errorType).not.toBe("InternalFailure");
      }),
      { seed: 2, numRuns: 1000 },
    );
    expect((await client.start("1", ON_LINE)).type).toBe("start_ack");
  });
});

test.each(["iam", "userPool"] as const)("aws-amplify subscribes and mutates with %s", async (authMode) => {
  // Amplify insists on wss.
  vi.stubGlobal(
    "WebSocket",
    class extends WebSocket {
      constructor(url: string, protocols: string[]) {
        super(url.replace("wss:", "ws:"), protocols);
      }
    },
  );
  const accessToken = decodeJWT((await api.user()).token);
  Amplify.configure(
    { API: { GraphQL: { endpoint: api.graphqlUrl, region: api.region, defaultAuthMode: authMode } } },
    {
      Auth: {
        tokenProvider: { getTokens: () => Promise.resolve({ accessToken }) },
        credentialsProvider: {
          getCredentialsAndIdentityId: () => Promise.resolve(api.admin),
          clearCredentialsAndIdentityId: () => undefined,
        },
      },
    },
  );
  const states: unknown[] = [];
  onTestFinished(Hub.listen("api", ({ payload }) => states.push(payload.data?.connectionState)));
  const client = generateClient();
  const events: unknown[] = [];
  const subscription = client.graphql({ query: ON_LINE }).subscribe((event: unknown) => events.push(event));
  await expect.poll(() => states).toContain("Connected");

  await client.graphql({ query: 'mutation { say(text: "こんにちは") { text } }' });
  await expect.poll(() => events).toMatchObject([{ data: { onLine: { text: "こんにちは" } } }]);
  subscription.unsubscribe();
  await expect.poll(() => states.at(-1)).toBe("Disconnected");
  vi.unstubAllGlobals();
});
