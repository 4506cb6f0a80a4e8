// A company's account: a staff pool behind single sign-on, groups for each deployment, and its own domain.

import { readFileSync } from "node:fs";
import { Stack } from "aws-cdk-lib";
import { Certificate } from "aws-cdk-lib/aws-certificatemanager";
import { UserPool } from "aws-cdk-lib/aws-cognito";
import { expect, test } from "vitest";
import { withGroups } from "../../cdk/groups.js";
import { projectPath } from "../support/paths.js";
import { appWith, ENV, newApp, ownStack, stacksWith, VARIANTS } from "./support.js";

const { all, artifact } = stacksWith(VARIANTS.company).MangaMemory;
const [client] = all("AWS::Cognito::UserPoolClient");
const groupsIn = (schema: string) =>
  [...schema.matchAll(/cognito_groups:\s*(\[.*?\])/gs)].map(([, list]) => JSON.parse(list).join());

test("only the company's provider can sign people in, on a page that has a style", () => {
  expect(client).toMatchObject({
    SupportedIdentityProviders: ["Okta"],
    ExplicitAuthFlows: ["ALLOW_REFRESH_TOKEN_AUTH"],
  });
  expect(all("AWS::Cognito::ManagedLoginBranding")).toMatchObject([{ ClientId: { Ref: client.logicalId } }]);
});

test("the schema and the resolvers know the deployment's groups, and no others", () => {
  const [{ Definition }] = all("AWS::AppSync::GraphQLSchema");
  expect(new Set(groupsIn(Definition))).toEqual(
    new Set(["prod-agents,prod-supervisors", "prod-supervisors"]),
  );
  expect(all("AWS::AppSync::GraphQLApi")[0].EnvironmentVariables).toMatchObject({
    AGENTS_GROUP: "prod-agents",
    SUPERVISORS_GROUP: "prod-supervisors",
  });
});

test("a new name may be the other role's old one", () => {
  const schema = readFileSync(projectPath("schema.graphql"), "utf8");
  const renamed = withGroups(schema, { agents: "supervisors", supervisors: "$&leads" });
  expect(new Set(groupsIn(renamed))).toEqual(new Set(["supervisors,$&leads", "$&leads"]));
});

test("the console is at the company's name, and the outputs say where to point it", () => {
  expect(all("AWS::CloudFront::Distribution")[0].DistributionConfig).toMatchObject({
    Aliases: ["desk.example.com"],
    ViewerCertificate: { AcmCertificateArn: VARIANTS.company.consoleDomain.certificateArn },
  });
  expect([client.CallbackURLs[0], client.LogoutURLs[0]]).toEqual(Array(2).fill("https://desk.example.com/"));
  const { Outputs } = artifact.template;
  const ofConstruct = (name: string) => Outputs[Object.keys(Outputs).find((key) => key.startsWith(name))!];
  expect(ofConstruct("MemoryConsoleUrl").Value).toBe("https://desk.example.com/");
  expect(ofConstruct("MemoryConsoleDnsTarget").Value["Fn::GetAtt"][1]).toBe("DomainName");
});

test("without dashboards, the alarms stay", () => {
  expect(all("AWS::CloudWatch::Dashboard")).toEqual([]);
  expect(all("AWS::CloudWatch::Alarm").length).toBeGreaterThan(0);
});

const { consoleDomain } = VARIANTS.company;

test.each([
  [{ groups: { agents: "staff", supervisors: "staff" } }, "groups needs two different names"],
  [{ groups: { agents: 'a"]) @aws_iam', supervisors: "leads" } }, "groups.agents must be"],
  [{ groups: { agents: "staff" } }, "memory.groups.supervisors"],
  [{ identityProviders: [] }, "identityProviders needs a name"],
  [{ identityProviders: [""] }, "identityProviders needs a name"],
  [{ region: "eu-west-1", userPoolId: "us-east-1_AbCdEf123" }, "userPool must be in the stack's own"],
  [{ consoleDomain: { ...consoleDomain, name: "https://Desk.example.com" } }, "consoleDomain.name must be"],
  [
    {
      consoleDomain: { ...consoleDomain, certificateArn: "arn:aws:acm:eu-west-1:111122223333:certificate/1" },
    },
    "a certificate in us-east-1",
  ],
  [{ consoleDomain, hostConsole: false }, "consoleDomain cannot be used with hostConsole: false"],
])("refuses %j", (config, message) => {
  expect(() => appWith(config)).toThrow(message);
});

test("refuses another account's pool", () => {
  const arn = "arn:aws:cognito-idp:us-east-1:444455556666:userpool/us-east-1_AbCdEf123";
  const props = (stack: Stack) => ({ userPool: UserPool.fromUserPoolArn(stack, "Staff", arn) });
  expect(() => ownStack(props)).toThrow("userPool must be in the stack's own account");
});

test("a certificate must be given, and one that the app makes must be in us-east-1", () => {
  const { name } = consoleDomain;
  const madeIn = (region?: string) => () => {
    const app = newApp({});
    const stack = new Stack(app, "Certificates", { env: { ...ENV, region } });
    const certificate = region ? new Certificate(stack, "Desk", { domainName: name }) : undefined!;
    ownStack(() => ({ consoleDomain: { name, certificate } }), app);
  };
  expect(madeIn("us-east-1")).not.toThrow();
  expect(madeIn("eu-west-1")).toThrow("a certificate in us-east-1");
  expect(madeIn()).toThrow("a certificate in us-east-1");
});

test("managedLogin can be off with no console", () => {
  expect(() => appWith({ hostConsole: false, managedLogin: false })).not.toThrow();
});
