// What a release stored in its tables and its data folder opens whole.

import { beforeAll, describe, expect, test } from "vitest";
import { MemoryClient } from "../../client/index.js";
import { PATIENT } from "../client/support.js";
import { folderForFile } from "../support/after-file.js";
import { allTurns, appendAll, numberedTurns, startTestStack, type TestStack } from "../support/index.js";
import { asJson, copyDataFolder, releases } from "./release.js";
import { CHAT } from "./scenario.js";

// The tests that only read come first, since the rest change what they read.
describe.each(releases)("release $name", (release) => {
  const { documents, reads } = release.json("reads.json");
  const recordedTurns = reads.find(({ field }) => field === "turns").answer.items;
  let memory: TestStack;
  beforeAll(async () => {
    const dataDir = folderForFile();
    await copyDataFolder(release, dataDir);
    memory = await startTestStack({ dataDir });
    return () => memory.stop();
  });

  test("its data folder holds every item", async () => {
    const { sessions, erasures } = release.json("items.json");
    expect(asJson(await memory.table.scan())).toEqual(sessions);
    expect(asJson(await memory.erasureTable.scan())).toEqual(erasures);
  });

  test.each(reads)("$field $variables gives what it gave", async ({ caller, field, variables, answer }) => {
    const reply = await memory[caller].request(documents[field], variables);
    expect(reply).toEqual({ status: 200, data: { [field]: answer } });
  });

  test.each(release.json("appends.json"))("a retry of the turn $responseId is a duplicate", async (input) => {
    expect(await memory.orchestrator.appendTurn(input)).toMatchObject({
      duplicate: true,
      turnCount: recordedTurns.length,
      turn: recordedTurns.find(({ responseId }) => responseId === input.responseId),
    });
  });

  test.each(["unsorted", "packed"])("other text under the id %s is a conflict", async (responseId) => {
    const input = release.json("appends.json").find((turn) => turn.responseId === responseId);
    await expect(
      memory.orchestrator.appendTurn({ ...input, content: `${input.content}!` }),
    ).rejects.toMatchObject({ errorType: "ResponseIdConflict" });
  });

  test("a message that its client answered is not stored or answered again", async () => {
    const before = await allTurns(memory.orchestrator, "chat");
    const client = new MemoryClient({ outputs: memory.outputs, metrics: false, deadlineMs: PATIENT });
    const exchange = await (await client.open(CHAT.open)).begin(CHAT.message);
    expect(exchange).toMatchObject({ saved: "stored", previousReply: CHAT.replies.at(-1) });
    expect(await allTurns(memory.orchestrator, "chat")).toEqual(before);
  });

  test("a tombstone still blocks its id", async () => {
    const refusal = { errorType: "SessionNotFound" };
    await expect(memory.orchestrator.session({ sessionId: "erased" })).rejects.toMatchObject(refusal);
    await expect(memory.orchestrator.startSession({ sessionId: "erased" })).rejects.toMatchObject(refusal);
  });

  test("a conversation goes on, and its summary with it", async () => {
    const events = await appendAll(memory.orchestrator, "turns", numberedTurns(2));
    expect(await allTurns(memory.supervisor, "turns")).toMatchObject([
      ...recordedTurns,
      ...events.map(({ turn }) => turn),
    ]);
    await memory.stack.idle();
    const { summary } = await memory.orchestrator.context({ sessionId: "turns", consistent: true });
    expect(summary).toMatchObject({ turnCount: 10, text: expect.stringContaining("A-1042") });
  });

  test("its open handoffs can be claimed, answered and released", async () => {
    const { agent, agent2 } = memory;
    expect(await agent2.claimHandoff({ sessionId: "waiting" })).toMatchObject({ status: "CLAIMED" });
    const sessionId = "claimed";
    expect(await agent.reply({ sessionId, responseId: "more", content: "Done." })).toMatchObject({
      turnCount: 3,
    });
    const { handoffId } = (await agent.session({ sessionId })).handoff!;
    const released = await agent.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });
    expect(released).toMatchObject({ status: "CLOSED" });
  });

  test("its closed handoff stays on record, through a rating and another handoff", async () => {
    const ids = { sessionId: "closed" };
    const { handoffId } = (await memory.orchestrator.session(ids)).handoff!;
    const kept = { handoffId, outcome: "RESOLVED", closedBy: "Agent 1" };
    const listed = async (args: object) =>
      (await memory.privacy.closedHandoffs(args)).items.filter(({ sessionId }) => sessionId === "closed");
    expect(await listed(ids)).toMatchObject([kept]);
    // Release 1.0 took a closed handoff out of the index.
    const isIndexed = release.name !== "16fcb58";
    expect(await listed({})).toMatchObject(isIndexed ? [kept] : []);
    await memory.orchestrator.rateHandoff({ ...ids, handoffId, rating: 4 });
    expect(await listed({})).toMatchObject([{ ...kept, rating: 4 }]);
    await memory.orchestrator.requestHandoff({ ...ids, reason: "Again" });
    expect(await listed({})).toMatchObject([{ ...kept, rating: 4 }]);
  });

  test("its packed turn can be redacted, and its customer erased", async () => {
    const turnId = recordedTurns.find(({ responseId }) => responseId === "packed").id;
    const { turn } = await memory.privacy.redactTurn({ sessionId: "turns", turnId });
    expect(turn).toMatchObject({ redacted: true, content: null, metadata: null });
    expect(await memory.privacy.eraseCustomer({ customerId: "aiko" })).toMatchObject({ sessionsErased: 4 });
    expect(await memory.table.items("turns")).toMatchObject([{ sk: "META", erased_at: expect.any(Number) }]);
  });
});
