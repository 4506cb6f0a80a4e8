// What a release left in its queues, in Redis and in an export file opens whole.

import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { cli, parseLines } from "../cli/support.js";
import { startRedis } from "../client/redis.js";
import { down, PATIENT, relayTo } from "../client/support.js";
import { allTurns, startTestStack, temporaryFolder, type TestStackOptions } from "../support/index.js";
import { copyDataFolder, LONG_RETENTION, messageFiles, releases } from "./release.js";
import { CHAT, METADATA, OUTAGE } from "./scenario.js";

async function start(options?: TestStackOptions) {
  const memory = await startTestStack(options);
  onTestFinished(() => memory.stop());
  return memory;
}

/** The key of a session's context, which depends on the API's address. */
const redisKey = (graphqlUrl: string, sessionId: string) =>
  `manga-memory:context:${createHash("sha256").update(`${graphqlUrl} ${sessionId}`).digest("base64url")}`;

/** An import keeps the newest summary, which comes first. Turn ids and the session's times are new. */
const importedPartOf = ({
  session: { sessionId, customerId, tier, pageContext, turnCount },
  turns,
  summaries,
}) => ({
  session: { sessionId, customerId, tier, pageContext, turnCount },
  turns: turns.map((turn) => ({ ...turn, id: expect.any(String) })),
  summaries: expect.arrayContaining(
    summaries.slice(0, 1).map(({ text }) => expect.objectContaining({ text })),
  ),
});

describe.each(releases)("release $name", (release) => {
  test("each message of its queues is carried out", async () => {
    const dataDir = await temporaryFolder();
    await copyDataFolder(release, dataDir, { withMessages: true });
    const files = await messageFiles(dataDir);
    const texts = await Promise.all(files.map((file) => readFile(file, "utf8")));
    const bodies = texts.map((text) => JSON.parse(JSON.parse(text).MessageBody));
    const jobs = bodies.flatMap(({ job }) => job ?? []);
    expect(jobs).toEqual(expect.arrayContaining(["erase", "purge", "redact"]));

    const memory = await start({ dataDir, settleSeconds: 1, environment: LONG_RETENTION });
    // A message that fails stays in its queue or moves to the dead letters, and either has a file.
    await expect.poll(() => messageFiles(dataDir)).toEqual([]);

    const { sessionId, pageContext, ...owner } = OUTAGE.open;
    const session = await memory.orchestrator.session({ sessionId });
    expect(session).toMatchObject(owner);
    expect(JSON.parse(session.pageContext)).toEqual(pageContext);
    const turns = await allTurns(memory.orchestrator, sessionId);
    // Version 1 held one turn.
    const queued = bodies.flatMap((body) => body.turns ?? body.turn ?? []);
    const [asked, answered] = queued.map(({ createdAt }) => createdAt).sort();
    expect(turns).toMatchObject([
      { role: "USER", content: OUTAGE.message.text, createdAt: asked },
      { role: "ASSISTANT", content: OUTAGE.replies[0], createdAt: answered },
    ]);
    expect(JSON.parse(turns[0].metadata)).toEqual(METADATA);

    expect(await memory.privacy.erasures({ customerId: "going" })).toMatchObject([
      { status: "COMPLETE", sessionsErased: 1, itemsErased: 3 },
    ]);
    expect((await memory.erasureTable.scan()).filter((item) => item.session_id)).toEqual([]);
  });

  test("its Redis entry is the context in an outage", async () => {
    const { graphqlUrl, writtenAt, entries, context } = release.json("redis.json");
    const { redis } = await startRedis();
    const api = await relayTo(graphqlUrl);
    api.fault = down;
    await redis.set(redisKey(api.url, "chat"), entries[redisKey(graphqlUrl, "chat")]);
    vi.useFakeTimers({ toFake: ["Date"], now: writtenAt });
    onTestFinished(() => void vi.useRealTimers());

    const client = new MemoryClient({
      outputs: { graphqlUrl: api.url, region: "us-east-1" },
      credentials: { accessKeyId: "test", secretAccessKey: "test" },
      cache: { redis, redisTimeoutMs: PATIENT },
      maxAttempts: 1,
      metrics: false,
    });
    expect(await (await client.open(CHAT.open)).load()).toMatchObject({ source: "redis", context });
  });

  test("its export file imports whole, and adds nothing to the sessions that it came from", async () => {
    const lines = parseLines(release.text("export.jsonl")).slice(0, -1);
    const turnCount = lines.flatMap(({ turns }) => turns).length;
    const importInto = async (memory) => {
      const { stdout, stderr } = await cli(memory, ["import", release.path("export.jsonl"), "--json"]);
      expect(stderr).toBe("");
      return JSON.parse(stdout);
    };

    const empty = await start();
    expect(await importInto(empty)).toMatchObject({ turnsAdded: turnCount, problems: 0 });
    const again = parseLines((await cli(empty, ["export", "--customer", "aiko"])).stdout);
    for (const line of lines) {
      const imported = again.find(({ session }) => session?.sessionId === line.session.sessionId);
      expect(imported).toMatchObject(importedPartOf(line));
    }

    const dataDir = await temporaryFolder();
    await copyDataFolder(release, dataDir);
    expect(await importInto(await start({ dataDir }))).toMatchObject({
      turnsAlreadyStored: turnCount,
      problems: 0,
    });
  });
});
