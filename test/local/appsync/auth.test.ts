import { afterAll, beforeAll, expect, test } from "vitest";
import { headersFor } from "../../support/identity.js";
import { returning, startApi, type TestApi } from "./fixture.js";

let api: TestApi;
beforeAll(async () => {
  const object = returning("{ id: 1, note: 'n' }");
  api = await startApi({
    schema: `type Plain { id: ID }
      type Shared @aws_iam @aws_cognito_user_pools { id: ID  note: String @aws_iam }
      type Machine @aws_iam { id: ID @aws_cognito_user_pools }
      type Query {
        bare: Int
        users: Int @aws_cognito_user_pools
        staff: Int @aws_iam @aws_cognito_user_pools(cognito_groups: ["agents", "leads"])
        plain: Plain @aws_iam @aws_cognito_user_pools
        shared: Shared @aws_iam @aws_cognito_user_pools
        machine: Machine @aws_iam @aws_cognito_user_pools
        me: AWSJSON @aws_iam @aws_cognito_user_pools
      }`,
    resolvers: {
      "Query.plain": object,
      "Query.shared": object,
      "Query.machine": object,
      "Query.me": returning("{ ...ctx.identity, authType: util.authType() }"),
    },
    limitedTo: ["Query/fields/shared", "Query/fields/plain", "Shared/fields/id"],
  });
});
afterAll(() => api.stop());

test.each([
  ["{ bare }", ["admin"]],
  ["{ users }", ["agent", "visitor"]],
  ["{ staff }", ["admin", "agent"]],
  ["{ plain { id } }", ["admin"]],
  ["{ shared { id } }", ["admin", "limited", "agent", "visitor"]],
  ["{ shared { note } }", ["admin"]],
  ["{ machine { id } }", []],
])("%s is for %j", async (query, allowed: string[]) => {
  const callers = {
    admin: api.admin,
    limited: api.limited,
    agent: await api.user("agents"),
    visitor: await api.user(),
  };
  for (const [name, identity] of Object.entries(callers)) {
    const { status, errors } = await api.request(query, {}, identity);
    expect([status, errors?.[0].errorType], name).toEqual([
      200,
      allowed.includes(name) ? undefined : "Unauthorized",
    ]);
  }
});

test("missing and bad credentials get 401", async () => {
  const { token } = await api.user("agents");
  const wrongKey = { credentials: { ...api.admin.credentials, secretAccessKey: "wrong" } };
  for (const identity of [{}, { token: `${token}x` }, { token: "AWS4-nonsense" }, wrongKey]) {
    expect(await api.request("{ staff }", {}, identity)).toMatchObject({
      status: 401,
      errors: [{ errorType: "UnauthorizedException" }],
    });
  }
});

test("a signature holds for its own body only", async () => {
  const headers = await headersFor(api, api.admin, '{"query":"{ bare }"}');
  const response = await fetch(api.graphqlUrl, { method: "POST", headers, body: '{"query":"{ me }"}' });
  expect(response.status).toBe(401);
});

test("identities have AWS's shapes", async () => {
  expect(await api.json("{ me }")).toMatchObject({
    authType: "IAM Authorization",
    accountId: expect.stringMatching(/^\d{12}$/),
    userArn: expect.stringMatching(/^arn:aws:sts::\d{12}:assumed-role\/Admin\//),
    sourceIp: ["127.0.0.1"],
    cognitoIdentityId: null,
  });
  expect(await api.json("{ me }", {}, await api.user("agents"))).toMatchObject({
    authType: "User Pool Authorization",
    sub: expect.any(String),
    username: "mika",
    issuer: expect.stringContaining("cognito-idp"),
    claims: { "cognito:groups": ["agents"] },
    groups: ["agents"],
  });
  expect((await api.json("{ me }", {}, await api.user())).groups).toBeNull();
});
