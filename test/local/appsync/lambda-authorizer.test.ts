import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { returning, startApi, type TestApi } from "./fixture.js";

const blueprint = {
  schema: `type Note @aws_iam @aws_lambda { id: ID  secret: String @aws_iam }
    type Query { bare: Int  note: Note @aws_lambda  me: AWSJSON @aws_lambda }
    type Mutation { post: Note }
    type Subscription { onPost: Note @aws_subscribe(mutations: ["post"]) @aws_lambda  onSecret: Note }`,
  resolvers: {
    "Query.note": returning("{ id: 1, secret: 's' }"),
    "Mutation.post": returning("{ id: 2 }"),
    "Query.me": returning("{ ...ctx.identity, authType: util.authType() }"),
  },
  // The part of a token after `ok-` is its reply's JSON, in hex.
  lambda: `const { authorizationToken: token, requestContext } = event;
    console.log("asked", token, requestContext.operationName);
    if (token === "ok-crash") throw new Error("crash");
    return JSON.parse(Buffer.from(token.slice(3), "hex"));`,
  authorizer: { IdentityValidationExpression: "^ok-\\w+$", AuthorizerResultTtlInSeconds: 60 },
};

let api: TestApi;
beforeAll(async () => void (api = await startApi(blueprint)));
afterAll(() => api.stop());

let made = 0;
const answering = (reply: object = {}) => ({
  token: `ok-${Buffer.from(JSON.stringify({ isAuthorized: true, made: made++, ...reply })).toString("hex")}`,
});
const asksFor = ({ token }) => api.logs.filter((line) => line.includes(`asked ${token}`));

test("a token reaches only what is marked @aws_lambda, with the authorizer's context as its identity", async () => {
  const customer = answering({ resolverContext: { who: "kenji" } });
  expect(await api.json("{ me }", {}, customer)).toEqual({
    resolverContext: { who: "kenji" },
    authType: "Lambda Authorization",
  });
  const refusals = async (query: string, identity) =>
    (await api.request(query, {}, identity)).errors?.map(({ errorType }) => errorType);
  expect(await refusals("{ note { id } }", customer)).toBeUndefined();
  expect(await refusals("{ note { secret } }", customer)).toEqual(["Unauthorized"]);
  expect(await refusals("{ bare }", customer)).toEqual(["Unauthorized"]);
  expect(await refusals("{ me }", api.admin)).toEqual(["Unauthorized"]);
});

test.each([
  ["is refused", answering({ isAuthorized: false }), 401],
  ["has the wrong form", { token: "not-ok" }, 401],
  ["makes the authorizer fail", { token: "ok-crash" }, 500],
  ["gets a nested context", answering({ resolverContext: { deep: {} } }), 500],
])("a token that %s gets no data", async (_, identity, status) => {
  expect(await api.request("{ me }", {}, identity)).toMatchObject({ status, errors: [{}] });
  expect(asksFor({ token: "not-ok" })).toEqual([]);
});

test("an answer is kept for the API's time or its own, whatever the query", async () => {
  const [usual, uncached, long] = [
    answering(),
    answering({ ttlOverride: 0 }),
    answering({ ttlOverride: 600 }),
  ];
  const askAll = async (query: string) => {
    for (const identity of [usual, uncached, long]) await api.request(query, {}, identity);
  };
  await askAll("{ me }");
  await askAll("{ note { id } }");
  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
  await askAll("{ me }").finally(() => later.mockRestore());
  await expect.poll(() => [usual, uncached, long].map((each) => asksFor(each).length)).toEqual([2, 3, 1]);
});

test("a WebSocket asks at its connect, and then each subscription must be open to tokens", async () => {
  const customer = answering();
  const subscription = await api.subscribe("subscription { onPost { id } }", customer);
  await api.request("mutation { post { id } }");
  expect(await subscription.received(1)).toEqual([{ id: "2" }]);
  subscription.close();
  expect(asksFor(customer)).toEqual([expect.stringContaining("DeepDish:Connect")]);

  await expect(api.subscribe("subscription { onSecret { id } }", customer)).rejects.toMatchObject({
    errorType: "Unauthorized",
  });
  await expect(
    api.subscribe("subscription { onPost { id } }", answering({ isAuthorized: false })),
  ).rejects.toMatchObject({ errorType: "UnauthorizedException" });
});

test("an authorizer that the API may not call stops the stack from starting", async () => {
  await expect(startApi({ ...blueprint, authorizerCaller: "s3.amazonaws.com" })).rejects.toThrow(
    /No permission/,
  );
});
