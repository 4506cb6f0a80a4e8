import { resolve } from "node:path";
import { Command, InvalidArgumentError } from "commander";
import { DEFAULT_DATA_DIR, notEmpty, onlyOne, wholeNumber } from "../flags.js";
import { checkReplaceable, removeStaleOutputs, writeOutputs } from "../outputs-file.js";

interface LocalFlags {
  readonly port: number;
  readonly data: string;
  readonly outputs?: string;
  readonly demo: boolean;
  readonly dynamodbEndpoint?: string;
  readonly eventsTo?: string;
  readonly settleSeconds?: number;
}

export function localCommand(): Command {
  return new Command("local")
    .description("Run the whole stack on this machine, with no AWS account.")
    .option("--port <n>", "port of the API and the console; 0 picks a free one", wholeNumber(0, 65_535), 4000)
    .option("--data <dir>", "folder for the tables, the log and outputs.json", parseFolder, DEFAULT_DATA_DIR)
    .option("--outputs <file>", "also write outputs.json here while the stack runs", notEmpty)
    .option("--no-demo", "do not play the demo conversation")
    .option("--dynamodb-endpoint <url>", "use this DynamoDB instead of the embedded one", parseEndpoint)
    .option("--events-to <url>", "post each handoff event to this loopback URL", onlyOne)
    .option("--settle-seconds <n>", "how long an erasure waits for writes in flight", wholeNumber(1, 900))
    .action(runLocal);
}

async function runLocal({ data, outputs: copy, demo, ...options }: LocalFlags): Promise<void> {
  const dataDir = resolve(data);
  // Listening first lets a Ctrl-C during start-up still release the data folder.
  const stopRequested = stopSignal();
  await removeStaleOutputs(dataDir);
  if (copy) await checkReplaceable(copy);

  const { startLocalMemory } = await import("../local-stack.js");
  const { stack, outputs } = await startLocalMemory({ dataDir, ...options });
  try {
    const file = await writeOutputs(dataDir, outputs, copy);
    try {
      if (demo) {
        const { playDemo } = await import("../demo/play.js");
        await playDemo(outputs);
      }
      console.log(
        [
          "manga-memory is running on this machine.",
          `  GraphQL API    ${outputs.graphqlUrl}`,
          `  Demo shop      ${outputs.consoleUrl}shop/`,
          `  Agent console  ${outputs.consoleUrl}`,
          `  Credentials    ${file.path}`,
          `Next: ${demo ? "docs/api.md shows a request of your own" : "docs/guide.md builds a bot"}, and schema.graphql describes every field.`,
          "Press Ctrl-C to stop. The conversations will be here when you start again.",
        ].join("\n"),
      );
      await stopRequested;
    } finally {
      await file.remove();
    }
  } finally {
    await stack.stop();
  }
  console.log("Stopped.");
}

/** The listeners stay: npm forwards a Ctrl-C that the terminal has already sent, so it arrives twice. */
function stopSignal(): Promise<unknown> {
  return new Promise((stop) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stop);
  });
}

function parseFolder(text: string): string {
  if (text === "") throw new InvalidArgumentError("Give the path of a folder.");
  return text;
}

function parseEndpoint(text: string): string {
  if (!URL.canParse(text) || !["http:", "https:"].includes(new URL(text).protocol)) {
    throw new InvalidArgumentError("Give an http or https URL, such as http://127.0.0.1:8000.");
  }
  return text;
}
