// What a page of `sessions` costs, and the memory of `export --since`, as the sessions grow:
// `npm run build && npx tsx test/bench/review.ts`. Arguments replace the numbers of sessions.
// Pages are billed on a local stack. The export's API is a stand-in that repeats one real session under new ids,
// since only the command is measured.

import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { seed, seededItems } from "../review/support.js";
import { runCli } from "../support/cli.js";
import { listen } from "../support/listen.js";
import { newSession, numberedTurns } from "../support/sessions.js";
import { startTestStack } from "../support/stack.js";
import { describeRun } from "./machine.js";
import { megabytes, MEMORY_METER } from "./memory.js";
import { meter } from "./meter.js";

const counts = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 2000, 20_000];

console.log(describeRun());
const memory = await startTestStack({ proxy: true });
const start = Date.now();
const turns = numberedTurns(4).map((turn) => ({ ...turn, content: turn.content.padEnd(600, " and so on") }));
const sessionId = await newSession(memory.orchestrator, { turns });
const [row] = (await memory.privacy.sessions({})).items;
const [item] = (await memory.privacy.exportSession({ sessionId })).items;

/** The first page, and one that follows a token from the middle of the list. */
async function pageCosts(count: number) {
  const until = new Date(start - count / 2).toISOString();
  const { nextToken } = await memory.privacy.sessions({ until });
  const costOf = async (args: object) => {
    const { usage } = await meter(memory, () => memory.privacy.sessions(args));
    return `${usage.readUnits} units, ${usage.dynamodbCalls} calls`;
  };
  return { firstPage: await costOf({}), laterPage: await costOf({ until, nextToken }) };
}

function standIn(count: number, { sessionId, limit, nextToken }) {
  if (sessionId) {
    return {
      exportSession: { items: [{ ...item, session: { ...item.session, sessionId } }], nextToken: null },
    };
  }
  const from = Number(nextToken ?? 0);
  const length = Math.min(limit, count - from);
  const items = Array.from({ length }, (_, index) => ({ ...row, sessionId: `session-${from + index}` }));
  return { sessions: { items, nextToken: from + length < count ? String(from + length) : null } };
}

async function exportMemory(count: number) {
  const api = await listen(
    createServer(async (request, response) => {
      const { variables } = await json(request);
      response.end(JSON.stringify({ data: standIn(count, variables) }));
    }),
  );
  const [file, outputs] = ["export.jsonl", "stand-in.json"].map((name) => join(memory.dataDir, name));
  await writeFile(outputs, JSON.stringify({ ...memory.outputs, graphqlUrl: api.endpoint }));
  const args = ["export", "--since", "2h", "--file", file, "--json", "--outputs", outputs];
  const { code, stdout, stderr } = await runCli(args, { env: MEMORY_METER });
  await api.stop();
  if (code !== 0) throw new Error(stderr);
  const { liveHeap, rss } = JSON.parse(stderr);
  return {
    exported: JSON.parse(stdout).sessions,
    liveHeapMB: megabytes(liveHeap),
    peakRssMB: megabytes(rss),
  };
}

const ttl = Math.floor(start / 1000) + 86_400;
let seeded = 1;
for (const count of counts) {
  const positions = Array.from({ length: count - seeded }, (_, index) => seeded + index);
  await seed(
    memory,
    positions.flatMap((at) => seededItems(`session-${at}`, start - at, ttl)),
  );
  seeded = count;
  console.log({ sessions: count, ...(await pageCosts(count)), ...(await exportMemory(count)) });
}
await memory.stop();
