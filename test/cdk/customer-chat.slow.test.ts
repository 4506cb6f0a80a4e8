import { expect, test } from "vitest";
import { ownStack, stacksWith, synthesize, VARIANTS } from "./support.js";

function partsOf({ all }) {
  const [api] = all("AWS::AppSync::GraphQLApi");
  const stream = all("AWS::Lambda::EventSourceMapping").find(({ StartingPosition }) => StartingPosition);
  return {
    setting: api.EnvironmentVariables.CUSTOMER_CHAT,
    modes: api.AdditionalAuthenticationProviders.map(({ AuthenticationType }) => AuthenticationType),
    window: stream?.MaximumBatchingWindowInSeconds,
    events: stream && JSON.parse(stream.FilterCriteria.Filters[0].Pattern).eventName,
  };
}

test("the construct has no authorizer, key or signal unless it is asked", () => {
  const { Shop } = synthesize(ownStack().app);
  expect(partsOf(Shop)).toEqual({
    setting: "off",
    modes: ["AMAZON_COGNITO_USER_POOLS"],
    window: 10,
    events: ["INSERT", "REMOVE"],
  });
  expect(Object.keys(Shop.Resources).filter((id) => /Tokens|TokenKey(?!Id)/.test(id))).toEqual([]);
  expect(JSON.stringify(Shop.all("AWS::IAM::Policy"))).not.toContain("publishChange");
});

test("a clone has them, and its stream's consumer hears every write of META without waiting", () => {
  const { MangaMemory } = stacksWith({});
  expect(partsOf(MangaMemory)).toEqual({
    setting: "live",
    modes: ["AMAZON_COGNITO_USER_POOLS", "AWS_LAMBDA"],
    window: 0,
    events: undefined,
  });
  const [sessions] = MangaMemory.all("AWS::DynamoDB::GlobalTable");
  expect(sessions.StreamSpecification).toEqual({ StreamViewType: "KEYS_ONLY" });
  const [api] = MangaMemory.all("AWS::AppSync::GraphQLApi");
  expect(
    MangaMemory.all("AWS::Lambda::Permission").filter(({ Principal }) => /appsync/.test(Principal)),
  ).toMatchObject([{ SourceArn: { "Fn::GetAtt": [api.logicalId, "Arn"] } }]);
});

test("away from the home Region there are tokens, and no signals", () => {
  expect(partsOf(stacksWith(VARIANTS["multi-Region"])["MangaMemory-eu-west-1"])).toMatchObject({
    setting: "polled",
    modes: ["AMAZON_COGNITO_USER_POOLS", "AWS_LAMBDA"],
    window: undefined,
  });
});

test("with every feature on, an instance leaves 150 of CloudFormation's 500 resources to its stack", () => {
  expect(Object.keys(stacksWith(VARIANTS["customer key"]).MangaMemory.Resources).length).toBeLessThan(350);
});
