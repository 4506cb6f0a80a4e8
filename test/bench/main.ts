// `npm run bench`. docs/benchmark.md has the method.

import { writeFile } from "node:fs/promises";
import { availableParallelism, cpus, loadavg, totalmem, type } from "node:os";
import { Argument, program } from "commander";
import { measureCost } from "./parts/cost.js";
import { measureFaults } from "./parts/faults.js";
import { measureLatency } from "./parts/latency.js";
import { measureOverhead } from "./parts/overhead.js";
import { measureStartup } from "./parts/startup.js";
import { readResults, renderFiles } from "./report/files.js";
import { TABLES } from "./report/tables.js";

const PARTS = {
  cost: measureCost,
  faults: measureFaults,
  latency: measureLatency,
  overhead: measureOverhead,
  startup: measureStartup,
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
  .option("--write", "put the figures in docs/benchmark.md, its chart and test/bench/results.json")
  .parse();

const parts = (program.args.length > 0 ? program.args : Object.keys(PARTS)) as Part[];
const machine = [
  `${availableParallelism()} cores of ${cpus()[0]?.model.trim()}`,
  `${Math.round(totalmem() / 2 ** 30)} GiB`,
  type(),
  `Node ${process.versions.node}`,
  ...(loadavg()[0] > availableParallelism() ? ["busy with other work"] : []),
].join(", ");

const results = await readResults();
for (const part of parts) {
  console.error(`Measuring ${part}…`);
  Object.assign(results, { [part]: await PARTS[part]() });
  results.machines[part] = machine;
  for (const table of Object.values(TABLES))
    if (table.part === part) console.log(await table.render(results));
}
if (program.opts().write) {
  for (const [path, text] of Object.entries(await renderFiles(results))) await writeFile(path, text);
}
