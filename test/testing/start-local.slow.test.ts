import { readdir } from "node:fs/promises";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { MemoryError } from "../../client/index.js";
import { startLocal, type TestMemory } from "../../testing/index.js";
import { temporaryFolder, uniqueId } from "../support/index.js";

let local: TestMemory;
beforeAll(async () => {
  local = await startLocal({ handoffTimeoutSeconds: 1, client: { deadlineMs: 60_000, maxAttempts: 1 } });
  return local.stop;
});

test("agents play a handoff, each with their own rights", async () => {
  const { client, agent, supervisor } = local;
  const { sessionId } = await client.startSession({ pageContext: { page: "cart" } });
  const { handoffId } = await client.requestHandoff({ sessionId, reason: "A refund" });
  expect((await agent.handoffs()).items).toContainEqual(expect.objectContaining({ handoffId }));

  const mika = await local.newAgent({ name: "Mika" });
  expect(await mika.claimHandoff({ sessionId })).toMatchObject({ agentId: mika.agentId, agentName: "Mika" });
  expect((await mika.session({ sessionId })).pageContext).toEqual({ page: "cart" });
  await mika.reply({ sessionId, content: "Hello" });
  await mika.reply({ sessionId, content: "Hello" });
  await expect(agent.reply({ sessionId, content: "Me too" })).rejects.toBeInstanceOf(MemoryError);
  await expect(mika.eraseSession({ sessionId })).rejects.toMatchObject({ errorType: "Unauthorized" });
  await supervisor.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });

  const { turns } = await client.context({ sessionId, consistent: true });
  expect(turns.filter(({ role }) => role === "AGENT").map(({ content }) => content)).toEqual([
    "Hello",
    "Hello",
  ]);
});

test("a handoff that nobody claims times out when the schedule runs, and the events say so", async () => {
  const { sessionId } = await local.client.startSession();
  await local.client.requestHandoff({ sessionId, reason: "A refund" });
  const events = async () => (await local.events()).filter(({ detail }) => detail.sessionId === sessionId);
  const requested = { "detail-type": "HandoffRequested" };
  expect(await events()).toMatchObject([requested]);
  await expect
    .poll(() => local.runSchedules().then(events))
    .toMatchObject([requested, { "detail-type": "HandoffClosed", detail: { outcome: "TIMED_OUT" } }]);
});

test("an outage queues an exchange, which is stored once the stack has settled", async () => {
  const sessionId = uniqueId();
  const chat = await local.client.open({ sessionId });
  await local.setOutage(true);
  onTestFinished(() => local.setOutage(false));
  const exchange = await chat.begin({ messageId: "m", text: "Hi" });
  expect(await exchange.save("Hello")).toBe("queued");
  await expect(local.agent.handoffs()).rejects.toMatchObject({ errorType: "Unavailable" });
  await expect(local.settled()).rejects.toThrow("setOutage(false)");

  await local.setOutage(false);
  await local.settled();
  const { turns } = await local.client.context({ sessionId });
  expect(turns.map(({ content }) => content)).toEqual(["Hi", "Hello"]);
});

test("a second stack shares nothing, and leaves nothing whether it stops or fails to start", async () => {
  const folder = await temporaryFolder();
  vi.stubEnv("TMPDIR", folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  const other = await startLocal();
  onTestFinished(other.stop);
  const { sessionId } = await local.client.startSession();
  await expect(other.client.session({ sessionId })).rejects.toMatchObject({ errorType: "SessionNotFound" });
  expect(await readdir(folder)).toHaveLength(1);

  await Promise.all([other.stop(), other.stop()]);
  await expect(other.events()).rejects.toThrow("The local stack has stopped.");
  await expect(startLocal({ eventsTo: "not a URL" })).rejects.toThrow("on this machine");
  expect(await readdir(folder)).toEqual([]);
});
