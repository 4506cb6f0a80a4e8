import { expect, test } from "vitest";
import { handler } from "../../examples/provider-groups.js";

const from = (providerName: string) => ({
  identities: JSON.stringify([{ providerName }]),
  "cognito:user_status": "EXTERNAL_PROVIDER",
});

test.each([
  ["a list", from("Okta"), "[Sales,Support+leads]", ["staff", "prod-supervisors"]],
  ["one group", from("Okta"), "Support", ["staff", "prod-agents"]],
  ["a group that only has our name", from("Okta"), "prod-supervisors", ["staff"]],
  ["another provider's user", from("Google"), "Support", undefined],
  ["a user of the pool, who wrote it", { "cognito:user_status": "CONFIRMED" }, "Support", undefined],
])("the example's trigger maps %s", async (_, attributes, groups, expected) => {
  const userAttributes = { ...attributes, "custom:groups": groups };
  const request = { userAttributes, groupConfiguration: { groupsToOverride: ["staff"] } };
  const { response } = await handler({ request, response: {} } as never);
  expect(response.claimsOverrideDetails?.groupOverrideDetails?.groupsToOverride).toEqual(expected);
});
