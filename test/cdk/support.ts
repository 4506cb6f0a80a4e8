import { readFileSync } from "node:fs";
import { App, Stack } from "aws-cdk-lib";
import { parseConfig } from "../../cdk/config.js";
import { addStacks } from "../../cdk/deployment.js";
import { ConversationMemory, type ConversationMemoryProps } from "../../cdk/index.js";
import { folderForFile } from "../support/after-file.js";
import { projectPath } from "../support/paths.js";

export const ENV = { account: "111122223333", region: "us-east-1" };

export function newApp(context: object = JSON.parse(readFileSync(projectPath("cdk.json"), "utf8")).context) {
  const outdir = folderForFile();
  return new App({ outdir, context: { ...context, "aws:cdk:disable-asset-staging": true } });
}

/** The app of `cdk deploy`, with these settings. */
export function appWith(config: object) {
  const app = newApp();
  addStacks(app, parseConfig(config));
  return app;
}

/** The construct in a team's own stack. */
export function ownStack(props: (stack: Stack) => ConversationMemoryProps = () => ({}), app = newApp({})) {
  const stack = new Stack(app, "Shop", { env: ENV });
  return { app, stack, memory: new ConversationMemory(stack, "Memory", props(stack)) };
}

export type Synthesized = ReturnType<typeof synthesize>[string];

/** Each stack by name. `all` gives the properties of its resources of one type, each with its `logicalId`. */
export function synthesize(app: App) {
  const stacks = app.synth().stacks.map((artifact) => {
    const { Resources } = artifact.template;
    const all = (type: string) =>
      Object.keys(Resources)
        .filter((logicalId) => Resources[logicalId].Type === type)
        .map((logicalId) => ({
          logicalId,
          DeletionPolicy: Resources[logicalId].DeletionPolicy,
          ...Resources[logicalId].Properties,
        }));
    return [artifact.id, { artifact, Resources, all }] as const;
  });
  return Object.fromEntries(stacks);
}

const made = new Map<string, ReturnType<typeof synthesize>>();

/** The stacks of `cdk deploy` with these settings, made once for all the files that a worker runs. */
export function stacksWith(config: object) {
  const key = JSON.stringify(config);
  if (!made.has(key)) made.set(key, synthesize(appWith(config)));
  return made.get(key)!;
}

export const PROVISIONED = { read: { min: 100, max: 2000 }, write: { min: 300, max: 3000 } };

export const VARIANTS = {
  default: {},
  "customer key": {
    region: "us-east-1",
    customerKey: true,
    requireMfa: true,
    summaryModelId: "us.amazon.nova-lite-v1:0",
    alarmEmail: "oncall@example.com",
    webAclArn:
      "arn:aws:wafv2:us-east-1:111122223333:regional/webacl/chat/a1b2c3d4-5678-90ab-cdef-111122223333",
  },
  company: {
    userPoolId: "us-east-1_AbCdEf123",
    signInUrl: "https://auth.example.com",
    identityProviders: ["Okta"],
    managedLogin: true,
    groups: { agents: "prod-agents", supervisors: "prod-supervisors" },
    consoleDomain: {
      name: "desk.example.com",
      certificateArn: "arn:aws:acm:us-east-1:111122223333:certificate/a1b2c3d4-5678-90ab-cdef-111122223333",
    },
    dashboards: false,
  },
  provisioned: { provisioned: PROVISIONED, warmThroughput: { writeUnitsPerSecond: 3000 } },
  "multi-Region": { region: "us-east-1", replicaRegions: ["eu-west-1"] },
  "multi-Region with customer keys": {
    region: "us-east-1",
    replicaRegions: ["eu-west-1"],
    customerKey: true,
  },
};
