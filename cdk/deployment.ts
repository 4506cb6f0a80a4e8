// The stacks of `cdk deploy`: one in each Region, and with a customer key, one more in each for the key.

import { ArnFormat, Duration, RemovalPolicy, Stack, type App } from "aws-cdk-lib";
import { Key } from "aws-cdk-lib/aws-kms";
import type { Config } from "./config.js";
import type { ConversationMemoryProps } from "./props.js";
import { MemoryStack } from "./stack.js";

function hours(count?: number): Duration | undefined {
  return count === undefined ? undefined : Duration.hours(count);
}

/** Apart from the rest, because every replica's key must exist before the tables do. */
function addKey(
  app: App,
  stackName: string,
  region: string,
  props: { alias: string; removalPolicy?: RemovalPolicy },
): Key {
  const stack = new Stack(app, `${stackName}-key`, { env: { region } });
  return new Key(stack, "Key", { ...props, description: "Encrypts conversations", enableKeyRotation: true });
}

export function addStacks(app: App, config: Config): void {
  const {
    stackName = "MangaMemory",
    region: homeRegion,
    customerKey,
    userPoolId,
    alarmEmail,
    ...settings
  } = config;
  const { retentionHours = {}, logDays, destroyData, backupDays, ...rest } = settings;
  const { replicaRegions, provisioned, warmThroughput, ...plain } = rest;
  const removalPolicy = destroyData ? RemovalPolicy.DESTROY : undefined;
  const { guest, standard, premium } = retentionHours;
  const retention = { guest: hours(guest), standard: hours(standard), premium: hours(premium) };
  const alias = `alias/${stackName}`;

  const keyIn = (name: string, region?: string): Key | undefined =>
    customerKey && region ? addKey(app, name, region, { alias, removalPolicy }) : undefined;
  const addStack = (name: string, region: string | undefined, own: ConversationMemoryProps): Stack => {
    const memory = { ...plain, retention, logRetention: logDays, removalPolicy, ...own };
    return new MemoryStack(app, name, { env: { region }, memory, userPoolId, alarmEmail });
  };

  // A Region named twice is the construct's to refuse.
  const replicas = [...new Set(replicaRegions)].map((region) => {
    const name = `${stackName}-${region}`;
    return { region, name, key: keyIn(name, region) };
  });
  // By alias, which unlike a key's id is known before it is deployed.
  const aliasArns = replicas.flatMap(({ region, key }) => {
    const parts = { service: "kms", region, resource: alias, arnFormat: ArnFormat.NO_RESOURCE_NAME };
    return key ? [[region, key.stack.formatArn(parts)] as const] : [];
  });

  const home = addStack(stackName, homeRegion, {
    provisioned,
    warmThroughput,
    backupRetention: backupDays === undefined ? undefined : Duration.days(backupDays),
    encryptionKey: keyIn(stackName, homeRegion),
    replicaRegions,
    replicaKeyArns: aliasArns.length > 0 ? Object.fromEntries(aliasArns) : undefined,
  });
  for (const { region, name, key } of replicas) {
    if (key) home.addStackDependency(key.stack);
    addStack(name, region, { homeRegion, encryptionKey: key }).addStackDependency(home);
  }
}
