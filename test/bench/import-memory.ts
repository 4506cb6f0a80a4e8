// The memory of `manga-memory import` as its file grows: `npm run build && npx tsx test/bench/import-memory.ts`.
// Arguments pick formats: jsonl, array, csv. The API is a stand-in that accepts everything, since only the command is measured.

import { mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runCli } from "../support/cli.js";
import { listen } from "../support/listen.js";
import { megabytes, MEMORY_METER } from "./memory.js";

const CONVERSATIONS = 380;
const MESSAGES = 4;

const conversationsOf = (count: number) =>
  Array.from({ length: count }, (_, index) => ({
    id: `session-${index}`,
    messages: Array.from({ length: MESSAGES }, (_, position) => ({
      role: position % 2 ? "assistant" : "user",
      content: `Message ${position} of conversation ${index} `.padEnd(600, "and so on "),
    })),
  }));

const FORMATS: Record<string, (records: ReturnType<typeof conversationsOf>) => string> = {
  jsonl: (records) => records.map((record) => JSON.stringify(record)).join("\n"),
  array: (records) => JSON.stringify(records),
  csv: (records) =>
    `id,role,content\n${records.flatMap(({ id, messages }) => messages.map(({ role, content }) => `${id},${role},${content}\n`)).join("")}`,
};

const reply = JSON.stringify({
  data: { startSession: { turnCount: 0 }, appendTurn: { turn: {}, duplicate: false }, sessionErasures: [] },
});
const api = await listen(
  createServer((request, response) => request.resume().on("end", () => response.end(reply))),
);
const folder = await mkdtemp(join(tmpdir(), "manga-memory-"));
const [file, outputs] = [join(folder, "file"), join(folder, "outputs.json")];
const orchestrator = { accessKeyId: "bench", secretAccessKey: "bench" };
await writeFile(
  outputs,
  JSON.stringify({
    graphqlUrl: api.endpoint,
    region: "us-east-1",
    credentials: { orchestrator, privacy: orchestrator },
  }),
);

const rows = [];
for (const format of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(FORMATS)) {
  for (const count of [CONVERSATIONS, 10 * CONVERSATIONS]) {
    await writeFile(file, FORMATS[format](conversationsOf(count)));
    const { code, stdout, stderr } = await runCli(["import", file, "--json", "--outputs", outputs], {
      env: MEMORY_METER,
    });
    if (code !== 0) throw new Error(stderr);
    const { liveHeap, rss } = JSON.parse(stderr);
    rows.push({
      format,
      turns: JSON.parse(stdout).turnsAdded,
      fileMB: megabytes((await stat(file)).size),
      liveHeapMB: megabytes(liveHeap),
      peakRssMB: megabytes(rss),
    });
  }
}
console.table(rows);
await api.stop();
await rm(folder, { recursive: true });
