// npm run soak

import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Command } from "commander";
import { wholeNumber } from "../../cli/flags.js";
import { report } from "./report.js";
import { soak } from "./run.js";
import { FULL_RUN } from "./settings.js";

process.env.AWS_EC2_METADATA_DISABLED = "true";
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = "true";

const { memory, keep, ...flags } = new Command("npm run soak --")
  .description("Run conversations through faults, then compare what was acknowledged with what is stored.")
  .option(
    "--seed <n>",
    "fixes the conversations and the faults' spacing",
    wholeNumber(0, 2 ** 32),
    FULL_RUN.seed,
  )
  .option("--sessions <n>", "how many in all", wholeNumber(1, 999_999), FULL_RUN.sessions)
  .option("--concurrency <n>", "how many at a time", wholeNumber(1, 1000), FULL_RUN.concurrency)
  .option("--exchanges <n>", "the most in an ordinary session", wholeNumber(1, 1000), FULL_RUN.exchanges)
  .option("--no-memory", "do not sample or judge memory, which needs a long run")
  .option("--keep", "keep the data folder even if nothing is found")
  .parse()
  .opts();

const settings = { ...FULL_RUN, ...flags, samplesMemory: memory };
const folder = await mkdtemp(join(tmpdir(), "manga-memory-soak-"));
console.log(
  `${settings.sessions} sessions, ${settings.concurrency} at a time, seed ${settings.seed}, in ${folder}`,
);

const result = await soak(settings, folder, (sessions) => {
  if (sessions % Math.ceil(settings.sessions / 10) === 0) console.log(`${sessions} sessions ended`);
});
console.log(report(result));
if (result.findings.length > 0 || keep) {
  await writeFile(join(folder, "result.json"), JSON.stringify(result));
  console.log(`The ledger, the items and every finding are in ${join(folder, "result.json")}.`);
} else await rm(folder, { recursive: true });
process.exitCode = result.findings.length > 0 ? 1 : 0;
