import { readdirSync, readFileSync } from "node:fs";
import { App, Stack } from "aws-cdk-lib";
import { expect, test } from "vitest";
import { ConversationMemory } from "../../cdk/index.js";
import { filesIn } from "../../scripts/build/files.js";
import { ownStack, synthesize } from "../cdk/support.js";
import { projectPath, resourcesOf, temporaryFolder } from "../support/index.js";

test("the bucket is private, and CloudFront serves it over HTTPS with the security headers", () => {
  const bucket = resourcesOf("AWS::S3::Bucket").find(({ logicalId }) => logicalId.includes("Console"));
  const [{ DistributionConfig }] = resourcesOf("AWS::CloudFront::Distribution");
  const [headers] = resourcesOf("AWS::CloudFront::ResponseHeadersPolicy");

  expect(Object.values(bucket.PublicAccessBlockConfiguration)).toEqual([true, true, true, true]);
  expect(DistributionConfig).toMatchObject({
    Origins: [{ OriginAccessControlId: expect.anything() }],
    DefaultCacheBehavior: {
      ViewerProtocolPolicy: "redirect-to-https",
      ResponseHeadersPolicyId: { Ref: headers.logicalId },
    },
  });
  expect(JSON.stringify(headers)).not.toMatch(/unsafe-|\*/);
});

test("the app client has no secret, and only the code flow", () => {
  const [client] = resourcesOf("AWS::Cognito::UserPoolClient");

  expect(client.AllowedOAuthFlows).toEqual(["code"]);
  expect(client.GenerateSecret).toBeFalsy();
});

test("the assembly that ships names no asset of the CDK's own", () => {
  const folders = Object.values(JSON.parse(readFileSync(projectPath("dist/assembly/assets.json"), "utf8")));

  expect(folders.filter((folder) => !/^\.\.\/(lambda\/|resolvers\/|console$)/.test(String(folder)))).toEqual(
    [],
  );
  expect(readdirSync(projectPath("dist/assembly"))).toEqual(["assets.json", "template.json"]);
});

test("canned replies reach config.json, and a pool's own domain is used as it is", async () => {
  const cannedReplies = [{ title: "お礼", text: 'Say "thanks"\n\\ ${HOME} </script>' }];
  const outdir = await temporaryFolder();
  const { app } = ownStack(
    () => ({ cannedReplies, signInUrl: "https://auth.example.com/" }),
    new App({ outdir }),
  );
  const { all } = synthesize(app).Shop;
  const file = filesIn(outdir).find((path) => path.endsWith("/config.json"))!;

  expect(JSON.parse(readFileSync(file, "utf8"))).toMatchObject({
    cannedReplies,
    signInUrl: "https://auth.example.com",
  });
  expect(all("AWS::Cognito::UserPoolDomain")).toEqual([]);
});

test("hostConsole: false leaves out all of the hosting", () => {
  const { app, memory } = ownStack(() => ({ hostConsole: false }));
  const { all } = synthesize(app).Shop;
  const types = ["CloudFront::Distribution", "Cognito::UserPoolClient", "Lambda::LayerVersion"];

  expect(types.flatMap((type) => all(`AWS::${type}`))).toEqual([]);
  expect(all("AWS::S3::Bucket")).toMatchObject([{ logicalId: expect.stringContaining("Attachments") }]);
  expect(memory.consoleUrl).toBeUndefined();
});

test("two instances in an account get a sign-in domain each", () => {
  const { app, stack } = ownStack();
  const env = { account: stack.account, region: stack.region };
  new ConversationMemory(new Stack(app, "Other", { env }), "Memory");
  const [[first], [second]] = Object.values(synthesize(app)).map(({ all }) =>
    all("AWS::Cognito::UserPoolDomain"),
  );

  expect(first.Domain).not.toEqual(second.Domain);
});

test.each([
  [{ cannedReplies: [{ title: "Empty", text: " " }] }, "cannedReplies[0]"],
  [{ signInUrl: "https://auth.example.com; script-src *" }, "signInUrl must be an origin"],
])("refuses %j", (props, message) => {
  expect(() => ownStack(() => props)).toThrow(message);
});
