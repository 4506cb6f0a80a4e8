// The settings of `cdk deploy`: the construct's props, as JSON in the context key `memory`.

import { RetentionDays } from "aws-cdk-lib/aws-logs";
import { z } from "zod";
import { REGION } from "./check-props.js";

const positive = z.int().positive();
const region = z.string().regex(REGION, "must be a Region's name, such as us-east-1");
const range = z.strictObject({ min: positive, max: positive });
const LOG_DAYS = Object.values(RetentionDays).filter(
  (days) => typeof days === "number" && days !== RetentionDays.INFINITE,
);

const schema = z
  .strictObject({
    stackName: z
      .string()
      .regex(/^[a-z][a-z\d-]*$/i, "must be letters, digits and hyphens, starting with a letter"),
    region,
    tableName: z.string(),
    retentionHours: z.strictObject({ guest: positive, standard: positive, premium: positive }).partial(),
    gzipAboveBytes: z.number(),
    summaryModelId: z.string(),
    claimIdleMinutes: z.number(),
    handoffTimeoutMinutes: positive,
    handoffGraceMinutes: positive,
    provisioned: z.strictObject({
      read: range,
      write: range,
      targetUtilizationPercent: z.number().optional(),
    }),
    warmThroughput: z.strictObject({ readUnitsPerSecond: positive, writeUnitsPerSecond: positive }).partial(),
    customerKey: z.boolean(),
    backupDays: positive.max(35),
    logDays: z.literal(LOG_DAYS as RetentionDays[]),
    tracing: z.boolean(),
    destroyData: z.boolean(),
    userPoolId: z.string().regex(/^[a-z\d-]+_\w+$/, "must look like us-east-1_AbCdEf123"),
    groups: z.strictObject({ agents: z.string(), supervisors: z.string() }),
    requireMfa: z.boolean(),
    webAclArn: z.string(),
    dashboards: z.boolean(),
    alarmEmail: z.email(),
    replicaRegions: z.array(region),
    customerChat: z.boolean(),
    hostConsole: z.boolean(),
    cannedReplies: z.array(z.strictObject({ title: z.string(), text: z.string() })),
    signInUrl: z.string(),
    identityProviders: z.array(z.string()),
    managedLogin: z.boolean(),
    consoleDomain: z.strictObject({ name: z.string(), certificateArn: z.string().startsWith("arn:") }),
  })
  .partial()
  .superRefine((config, context) => {
    const refuse = (setting: string, message: string): void =>
      context.addIssue({ code: "custom", path: [setting], message });
    for (const setting of ["customerKey", "replicaRegions"] as const) {
      if (config[setting] && config.region === undefined) refuse(setting, "needs region, the stack's own");
    }
    if (config.requireMfa !== undefined && config.userPoolId)
      refuse("requireMfa", "cannot be used with userPoolId");
    for (const setting of [
      "userPoolId",
      "webAclArn",
      "signInUrl",
      "identityProviders",
      "consoleDomain",
    ] as const) {
      if (config[setting] && config.replicaRegions?.length) {
        refuse(
          setting,
          "belongs to one Region, so with replicaRegions set it for each in an app of your own",
        );
      }
    }
  });

export type Config = z.infer<typeof schema>;

export const CONFIG_KEYS = Object.keys(schema.shape);

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new Error(`The context value "memory" is not JSON: ${(cause as Error).message}`, { cause });
  }
}

/** cdk.json gives an object, and `--context` gives text. */
export function parseConfig(value: unknown = {}): Config {
  const { data, error } = schema.safeParse(typeof value === "string" ? parseJson(value) : value);
  if (data) return data;
  const problems = error.issues.map(({ path, message }) => `${["memory", ...path].join(".")}: ${message}`);
  throw new Error(problems.join("\n"));
}
