// Refuses at synthesis what would otherwise fail halfway through a deployment.

import { Token, type Stack } from "aws-cdk-lib";
import { RetentionDays } from "aws-cdk-lib/aws-logs";
import { ON_DEMAND_WARM } from "./capacity.js";
import type { ConversationMemoryProps } from "./props.js";
import { wholeNumber } from "./settings.js";

type Prop = keyof ConversationMemoryProps;

const HOME_DECIDES = "the instance in the home Region owns the tables";
const FOUND_BY_NAME = "the other Regions find the tables by name";

const CONFLICTS: [Prop, Prop, string][] = [
  ["requireMfa", "userPool", "set MFA on your own pool"],
  ["replicaRegions", "homeRegion", HOME_DECIDES],
  ["provisioned", "homeRegion", HOME_DECIDES],
  ["warmThroughput", "homeRegion", HOME_DECIDES],
  ["backupRetention", "homeRegion", HOME_DECIDES],
];

const NEEDS: [Prop, Prop, string][] = [
  ["replicaRegions", "tableName", FOUND_BY_NAME],
  ["homeRegion", "tableName", FOUND_BY_NAME],
  ["replicaKeyArns", "encryptionKey", "either every Region has a customer key or none has"],
  ["replicaKeyArns", "replicaRegions", "each key belongs to a replica"],
];

const OF_THE_CONSOLE: Prop[] = ["consoleDomain", "identityProviders", "managedLogin"];
const NEED_A_REGION: Prop[] = ["encryptionKey", "replicaRegions", "homeRegion"];
export const REGION = /^[a-z]{2,4}(-[a-z]+)+-\d+$/;
/** DynamoDB's rule, less the room that the erasure table's suffix takes. */
const TABLE_NAME = /^[\w.-]{3,246}$/;

function checkPairs(props: ConversationMemoryProps): void {
  const has = (prop: Prop): boolean => props[prop] !== undefined;
  for (const [one, other, why] of CONFLICTS) {
    if (has(one) && has(other)) throw new Error(`${one} cannot be used with ${other}: ${why}.`);
  }
  for (const [one, other, why] of NEEDS) {
    if (has(one) && !has(other)) throw new Error(`${one} needs ${other}: ${why}.`);
  }
  const unused = props.hostConsole === false && OF_THE_CONSOLE.find((prop) => props[prop]);
  if (unused) throw new Error(`${unused} cannot be used with hostConsole: false: it sets up the console.`);
}

function checkRegions(props: ConversationMemoryProps, own: string): void {
  const regional = NEED_A_REGION.find((prop) => props[prop] !== undefined);
  if (regional && Token.isUnresolved(own)) throw new Error(`${regional} needs a stack with env.region set.`);

  const { homeRegion, replicaRegions = [], replicaKeyArns = {} } = props;
  const [prop, others] =
    homeRegion === undefined ? ["replicaRegions", replicaRegions] : ["homeRegion", [homeRegion]];
  if (others.length > 0 && Token.isUnresolved(props.tableName)) {
    throw new Error(
      `${prop} needs a tableName that is known at synthesis, to name the bucket that all Regions share.`,
    );
  }
  for (const [index, region] of others.entries()) {
    if (!REGION.test(region)) throw new Error(`${prop} has "${region}", which is not a Region's name.`);
    if (region === own) throw new Error(`${prop} has ${region}, which is this stack's own Region.`);
    if (others.indexOf(region) !== index) throw new Error(`${prop} has ${region} twice.`);
  }

  if (!props.encryptionKey) return;
  const keyless = replicaRegions.find((region) => !(region in replicaKeyArns));
  if (keyless)
    throw new Error(`encryptionKey with replicaRegions needs a key for ${keyless} in replicaKeyArns.`);
  for (const [region, arn] of Object.entries(replicaKeyArns)) {
    if (!replicaRegions.includes(region))
      throw new Error(`replicaKeyArns has ${region}, but replicaRegions does not.`);
    if (!Token.isUnresolved(arn) && !arn.includes(`:kms:${region}:`)) {
      throw new Error(`replicaKeyArns.${region} must be the ARN of a key in ${region}, not "${arn}".`);
    }
  }
}

function checkCapacity({ provisioned, warmThroughput }: ConversationMemoryProps): void {
  for (const kind of ["read", "write"] as const) {
    const units = `${kind}UnitsPerSecond` as const;
    const range = provisioned?.[kind];
    if (range) {
      wholeNumber(`provisioned.${kind}.min`, range.min, 1);
      wholeNumber(`provisioned.${kind}.max`, range.max, range.min);
    }
    const warm = warmThroughput?.[units];
    if (warm !== undefined) wholeNumber(`warmThroughput.${units}`, warm, range?.min ?? ON_DEMAND_WARM[units]);
  }
  if (
    warmThroughput &&
    (warmThroughput.readUnitsPerSecond ?? warmThroughput.writeUnitsPerSecond) === undefined
  ) {
    throw new Error("warmThroughput needs readUnitsPerSecond or writeUnitsPerSecond.");
  }
  wholeNumber("provisioned.targetUtilizationPercent", provisioned?.targetUtilizationPercent ?? 70, 20, 90);
}

export function checkProps(props: ConversationMemoryProps, stack: Stack): void {
  checkPairs(props);
  checkRegions(props, stack.region);
  checkCapacity(props);

  const { tableName, backupRetention, logRetention, webAclArn } = props;
  if (tableName !== undefined && !Token.isUnresolved(tableName) && !TABLE_NAME.test(tableName)) {
    throw new Error(`tableName must be 3 to 246 letters, digits, "_", "-" or ".", not "${tableName}".`);
  }
  if (backupRetention)
    wholeNumber("backupRetention in days", backupRetention.toDays({ integral: false }), 1, 35);
  if (logRetention === RetentionDays.INFINITE) throw new Error("logRetention must be finite.");
  if (webAclArn !== undefined && !Token.isUnresolved(webAclArn) && !webAclArn.includes(":regional/webacl/")) {
    throw new Error(`webAclArn must be the ARN of a regional web ACL, not "${webAclArn}".`);
  }
}
