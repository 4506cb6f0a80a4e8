import { join } from "node:path";
import { startLocalStack } from "../local/index.js";
import type { Credentials, LocalStack, LocalStackOptions } from "../local/types.js";
import { readAssembly } from "../local/template/assembly.js";
import { DEFAULT_GROUPS } from "../model/groups.js";
import { demoShop } from "./demo/shop.js";
import { logToFile } from "./log-file.js";
import { packageRoot } from "./package.js";

/** The contents of outputs.json. */
export interface LocalOutputs {
  readonly graphqlUrl: string;
  readonly region: string;
  readonly consoleUrl: string;
  readonly tableName: string;
  readonly writeBehindQueueUrl: string;
  readonly dynamodbEndpoint: string;
  readonly sqsEndpoint: string;
  readonly credentials: Readonly<Record<"orchestrator" | "privacy", Credentials>>;
  readonly tokens: Readonly<Record<"agent" | "agent2" | "supervisor", string>>;
}

export interface LocalMemoryOptions extends Omit<LocalStackOptions, "assemblyDir" | "site"> {
  /** Defaults to the package's own. */
  readonly assemblyDir?: string;
  /** How long an erasure waits for writes in flight. */
  readonly settleSeconds?: number;
}

export interface LocalMemory {
  readonly stack: LocalStack;
  readonly outputs: LocalOutputs;
}

const ASSEMBLY = join(packageRoot, "dist/assembly");
/** On one machine no index lags and, short of overload, no write stays in flight for long. */
const SETTLE_SECONDS = 3;

/** Read from the template, where cdk/console/index.ts puts them in its bucket's metadata. */
function cannedReplies(): unknown {
  const resources = Object.values(readAssembly(ASSEMBLY).source.Resources);
  return resources.flatMap(({ Metadata }) => Metadata?.CannedReplies ?? []);
}

/** Runs the built template. Log lines go to `stack.log` in the data folder, and to `options.log` too. */
export async function startLocalMemory(options: LocalMemoryOptions): Promise<LocalMemory> {
  const logFile = logToFile(join(options.dataDir, "stack.log"));
  let outputs: LocalOutputs | undefined;
  let shop: ReturnType<typeof demoShop> | undefined;
  const stack = await startLocalStack({
    ...options,
    assemblyDir: options.assemblyDir ?? ASSEMBLY,
    environment: { SETTLE_SECONDS: String(options.settleSeconds ?? SETTLE_SECONDS), ...options.environment },
    site: {
      directories: ["dist/console-local", "dist/widget"].map((folder) => join(packageRoot, folder)),
      handlers: { "/chat": (request) => (shop ??= demoShop(outputs ?? {}))(request) },
      documents: { "/local-config.json": () => outputs && { ...outputs, cannedReplies: cannedReplies() } },
    },
    log: (source, line) => {
      logFile(source, line);
      options.log?.(source, line);
    },
  });
  try {
    outputs = await outputsOf(stack);
    return { stack, outputs };
  } catch (error) {
    await stack.stop();
    throw error;
  }
}

async function outputsOf(stack: LocalStack): Promise<LocalOutputs> {
  const output = (name: string): string => {
    const value = stack.outputs[name];
    if (value === undefined) throw new Error(`The template has no output ${name}. Run "npm run build".`);
    return value;
  };
  return {
    graphqlUrl: output("GraphqlUrl"),
    region: stack.region,
    consoleUrl: `${stack.origin}/`,
    tableName: output("TableName"),
    writeBehindQueueUrl: output("WriteBehindQueueUrl"),
    dynamodbEndpoint: stack.dynamodbEndpoint,
    sqsEndpoint: stack.sqsEndpoint,
    credentials: {
      orchestrator: stack.credentialsFor(output("OrchestratorRoleArn")),
      privacy: stack.credentialsFor(output("PrivacyRoleArn")),
    },
    tokens: {
      agent: await stack.tokenFor({ username: "agent", name: "Agent 1", groups: [DEFAULT_GROUPS.agents] }),
      agent2: await stack.tokenFor({ username: "agent2", name: "Agent 2", groups: [DEFAULT_GROUPS.agents] }),
      supervisor: await stack.tokenFor({
        username: "supervisor",
        name: "Supervisor",
        groups: [DEFAULT_GROUPS.supervisors],
      }),
    },
  };
}
