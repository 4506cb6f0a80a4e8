// `npm run bench`. docs/benchmark.md has the method.

import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { Argument, program } from "commander";
import { readConversations, sharedDataPath } from "../support/conversations.js";
import { describeRun } from "./machine.js";
import { measureCost } from "./parts/cost.js";
import { measureCustomer } from "./parts/customer.js";
import { measureFacts } from "./parts/facts.js";
import { measureFaults } from "./parts/faults.js";
import { measureGraphql } from "./parts/graphql.js";
import { measureLatency } from "./parts/latency.js";
import { measureOverhead } from "./parts/overhead.js";
import { measurePrompts } from "./parts/prompts.js";
import { measureStartup } from "./parts/startup.js";
import { readResults, renderFiles } from "./report/files.js";
import { TABLES } from "./report/tables.js";

/** The parts that need the public conversations. */
const REPLAYS = { prompts: measurePrompts, facts: measureFacts };
const PARTS = {
  ...REPLAYS,
  cost: measureCost,
  faults: measureFaults,
  latency: measureLatency,
  overhead: measureOverhead,
  startup: measureStartup,
  customer: measureCustomer,
  graphql: measureGraphql,
};
type Part = keyof typeof PARTS;

Object.assign(process.env, {
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
  CDK_DISABLE_CLI_TELEMETRY: "true",
  LANGSMITH_TRACING: "false",
  MASTRA_TELEMETRY_DISABLED: "true",
  npm_config_update_notifier: "false",
});

program
  .name("npm run bench --")
  .addArgument(new Argument("[parts...]", "what to measure; all by default").choices(Object.keys(PARTS)))
  .option("--conversations <folder>", "the .jsonl files for prompts and facts", sharedDataPath())
  .option("--write", "record the figures of the parts that ran, in docs/benchmark.md and results.json")
  .parse();

const parts = (program.args.length > 0 ? program.args : Object.keys(PARTS)) as Part[];
const { write, conversations: folder } = program.opts();
const timedOn = describeRun();

const results = await readResults();
for (const part of parts) {
  if (part in REPLAYS && !existsSync(folder)) {
    console.error(`Skipping ${part}: it needs the public conversations, and ${folder} does not exist.`);
    continue;
  }
  console.error(`Measuring ${part}…`);
  Object.assign(results, { [part]: await PARTS[part](part in REPLAYS ? readConversations(folder) : []) });
  if (part in results.timedOn) results.timedOn[part] = timedOn;
  for (const table of Object.values(TABLES))
    if (table.part === part) console.log(await table.render(results));
}
if (write) {
  for (const [path, text] of Object.entries(await renderFiles(results))) await writeFile(path, text);
}
