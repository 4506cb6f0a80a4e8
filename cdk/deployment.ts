// The stacks of `cdk deploy`: one in each Region, and with a customer key, one more in each for the key.

import { ArnFormat, Duration, RemovalPolicy, Stack, type App } from "aws-cdk-lib";
import { Key } from "aws-cdk-lib/aws-kms";
import type { Config } from "./config.js";
import type { ConversationMemoryProps } from "./props.js";
import { MemoryStack } from "./stack.js";

function hours(count?: number): Duration | undefined {
  return count === undefined ? undefined : Duration.hours(count);
}

function minutes(count?: number): Duration | undefined {
  return count === undefined ? undefined : Duration.minutes(count);
}

function removalOf({ destroyData }: Config): RemovalPolicy | undefined {
  return destroyData ? RemovalPolicy.DESTROY : undefined;
}

/** The props that are the same in every Region. */
function sharedProps(config: Config): ConversationMemoryProps {
  const { guest, standard, premium } = config.retentionHours ?? {};
  return {
    tableName: config.tableName,
    retention: { guest: hours(guest), standard: hours(standard), premium: hours(premium) },
    gzipAboveBytes: config.gzipAboveBytes,
    summaryModelId: config.summaryModelId,
    claimIdleMinutes: config.claimIdleMinutes,
    handoffTimeout: minutes(config.handoffTimeoutMinutes),
    handoffGrace: minutes(config.handoffGraceMinutes),
    logRetention: config.logDays,
    tracing: config.tracing,
    removalPolicy: removalOf(config),
    groups: config.groups,
    requireMfa: config.requireMfa,
    webAclArn: config.webAclArn,
    customerChat: config.customerChat,
    hostConsole: config.hostConsole,
    cannedReplies: config.cannedReplies,
    signInUrl: config.signInUrl,
    identityProviders: config.identityProviders,
    managedLogin: config.managedLogin,
    dashboards: config.dashboards,
  };
}

export function addStacks(app: App, config: Config): void {
  const { stackName = "MangaMemory", region: homeRegion, replicaRegions, userPoolId, alarmEmail } = config;
  const alias = `alias/${stackName}`;

  const addStack = (name: string, region: string | undefined, own: ConversationMemoryProps): Stack =>
    new MemoryStack(app, name, {
      env: { region },
      memory: { ...sharedProps(config), ...own },
      userPoolId,
      alarmEmail,
      consoleDomain: config.consoleDomain,
    });
  // In a stack of its own, because every replica's key must exist before the tables do.
  const addKey = (name: string, region: string | undefined): Key | undefined => {
    if (!config.customerKey) return undefined;
    return new Key(new Stack(app, `${name}-key`, { env: { region } }), "Key", {
      alias,
      description: "Encrypts conversations",
      enableKeyRotation: true,
      removalPolicy: removalOf(config),
    });
  };

  // Duplicates are dropped here, so that the construct can refuse them with a clear error.
  const replicas = [...new Set(replicaRegions)].map((region) => {
    const name = `${stackName}-${region}`;
    return { region, name, key: addKey(name, region) };
  });
  // By alias, which unlike a key's id is known before it is deployed.
  const aliasArns = replicas.flatMap(({ region, key }) => {
    const parts = { service: "kms", region, resource: alias, arnFormat: ArnFormat.NO_RESOURCE_NAME };
    return key ? [[region, key.stack.formatArn(parts)] as const] : [];
  });

  const home = addStack(stackName, homeRegion, {
    provisioned: config.provisioned,
    warmThroughput: config.warmThroughput,
    backupRetention: config.backupDays === undefined ? undefined : Duration.days(config.backupDays),
    encryptionKey: addKey(stackName, homeRegion),
    replicaRegions,
    replicaKeyArns: aliasArns.length > 0 ? Object.fromEntries(aliasArns) : undefined,
  });
  for (const { region, name, key } of replicas) {
    if (key) home.addStackDependency(key.stack);
    addStack(name, region, { homeRegion, encryptionKey: key }).addStackDependency(home);
  }
}
