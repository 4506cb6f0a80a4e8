// A bundle is called directly, with the identities that each kind of authorization would give.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { createRuntime } from "../../local/appsync/runtime/runtime.js";
import { projectPath } from "../support/paths.js";

const runtime = createRuntime({ console: () => undefined, resolved: () => undefined });
const erase = runtime.compile("erase", readFileSync(projectPath("dist/resolvers/privacy/erase.js"), "utf8"));

const env = { AGENTS_GROUP: "prod-agents", SUPERVISORS_GROUP: "prod-supervisors" };

const requestBy = (identity: unknown) =>
  runtime.call(erase, "request", runtime.adopt({ identity, env, args: { customerId: "c1" } }), {} as never)
    .value;

test.each([
  ["an API key", null],
  ["a Lambda authorizer", { resolverContext: {} }],
  ["OpenID Connect", { sub: "u1", issuer: "https://issuer.example", claims: {} }],
  ["Cognito, in neither group", { sub: "u1", username: "u", groups: ["editors"], claims: {} }],
  [
    "Cognito, in another deployment's group",
    { sub: "u1", username: "u", groups: ["supervisors"], claims: {} },
  ],
])("a caller admitted by %s is refused", (_, identity) => {
  expect(() => requestBy(identity)).toThrow(expect.objectContaining({ errorType: "Unauthorized" }));
});

test("a caller who signed with IAM is known by its ARN", () => {
  expect(requestBy({ userArn: "arn:role" })).toMatchObject({
    payload: { input: { requestedBy: "arn:role" } },
  });
});
