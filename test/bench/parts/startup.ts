// The real commands, each in a new process.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { listen } from "../../support/listen.js";
import { projectPath } from "../../support/paths.js";
import { withFolder } from "../processes.js";
import { millisecondsOf, race } from "../timing.js";

const COMMAND_ROUNDS = 5;
const IMPORT_ROUNDS = 21;

const cwd = projectPath();
const run = promisify(execFile);

export function measureStartup() {
  return withFolder(async (folder) => {
    const commands = { start: () => npmStart(join(folder, "data")), synth: () => cdkSynth(folder) };
    // The first start makes the tables and plays the demo.
    await race(1, commands);
    const imports = {
      clientImport: () => importTime("manga-memory/client"),
      sdkImport: () => importTime("@aws-sdk/client-dynamodb"),
    };
    return { ...(await race(COMMAND_ROUNDS, commands)), ...(await race(IMPORT_ROUNDS, imports)) };
  });
}

/** Until it says that it is ready. */
async function npmStart(dataDir: string) {
  const start = performance.now();
  const npm = spawn("npm", ["start", "--", "--port", "0", "--data", dataDir], { cwd });
  const exited = once(npm, "close");
  let progress = "";
  npm.stderr.on("data", (text) => (progress += text));
  let time: number | undefined;
  for await (const line of createInterface(npm.stdout)) {
    if (!line.includes("Ctrl-C")) continue;
    time = performance.now() - start;
    npm.kill();
  }
  await exited;
  if (time === undefined) throw new Error(`npm start failed: ${progress}`);
  if (/Building|Installing/.test(progress)) throw new Error(`npm start had work to do: ${progress}`);
  return time;
}

/** The CDK asks STS for the account, and does without. Here it is refused at once, on this machine. */
async function cdkSynth(folder: string) {
  const aws = await listen(createServer((_, response) => response.writeHead(403).end()));
  const env = {
    ...process.env,
    AWS_ENDPOINT_URL: aws.endpoint,
    AWS_REGION: "us-east-1",
    AWS_PROFILE: undefined,
    AWS_ACCESS_KEY_ID: "bench",
    AWS_SECRET_ACCESS_KEY: "bench",
    CDK_HOME: folder,
    CDK_DISABLE_VERSION_CHECK: "true",
  };
  const args = ["synth", "--quiet", "--no-notices", "--no-lookups", "--output", join(folder, "cdk.out")];
  const cdk = projectPath("node_modules/.bin/cdk");
  return millisecondsOf(() => run(cdk, args, { cwd, env })).finally(aws.stop);
}

/** Node's own start is left out. */
async function importTime(name: string) {
  const code = `const start = performance.now(); await import("${name}"); console.log(performance.now() - start);`;
  const { stdout } = await run(process.execPath, ["--input-type=module", "--eval", code], { cwd });
  return Number.parseFloat(stdout);
}
