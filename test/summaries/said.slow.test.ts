// What summaries and recall may repeat of a turn.

import { MemoryClient, recallTool } from "manga-memory/client";
import { expect, test } from "vitest";
import { appendAll, newSession, numberedTurns, useStack } from "../support/index.js";

const memory = useStack();

/** The summary's text, and what the model's tool gives for `query`. */
async function repeated(sessionId: string, query: string) {
  const { text } = await memory.orchestrator.summarizeSession({ sessionId });
  const chat = await new MemoryClient({ outputs: memory.outputs, metrics: false }).open({ sessionId });
  return [text, await recallTool(chat).run({ query })];
}

test("both know of a file by its name, until its turn is redacted", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const file = { id: "a".repeat(64), name: "passport-scan.pdf", mediaType: "application/pdf", size: 9 };
  const [{ turn }] = await appendAll(memory.orchestrator, sessionId, [
    { attachments: [{ ...file, notKept: "TOO_LARGE" }] },
    ...numberedTurns(5),
  ]);
  expect(await repeated(sessionId, "passport")).toEqual([
    expect.stringContaining("Attachment: User sent passport-scan.pdf"),
    expect.stringContaining('Customer: sent the file "passport-scan.pdf"'),
  ]);

  await memory.privacy.redactTurn({ sessionId, turnId: turn.id });
  expect((await repeated(sessionId, "passport")).join()).not.toContain("passport");
  expect(JSON.stringify(await memory.table.items(sessionId))).not.toContain("passport");
});

test("neither has refused text or a call that was set aside, and both have a call that ran", async () => {
  const call = (id: string) => [{ id, name: "refund", arguments: `{"order":"${id}"}` }];
  const turns = [
    { content: "Refund me." },
    { role: "ASSISTANT", content: "Refund UNSAID-1 is done.", toolCalls: call("RAN-1001"), withheld: true },
    { role: "ASSISTANT", content: "Refund UNSAID-2.", toolCalls: call("UNSAID-3"), superseded: true },
    ...numberedTurns(3),
  ];
  for (const text of await repeated(await newSession(memory.orchestrator, { turns }), "refund")) {
    expect(text).toContain("RAN-1001");
    expect(text).not.toContain("UNSAID");
  }
});

test("a call leaves the summary when a retry sets it aside", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const append = (turn) => memory.orchestrator.appendTurn({ sessionId, ...turn });
  const toolCalls = [{ id: "a", name: "refund", arguments: '{"order":"UNRUN-1001"}' }];
  const call = { responseId: "a:reply:1", role: "ASSISTANT", replyTo: "a", toolCalls };
  await append({ responseId: "a", role: "USER", content: "Refund me.", takesFloor: true });
  await append(call);
  for (const responseId of "bcde")
    await append({ responseId, role: "USER", content: "No!", takesFloor: true });
  expect((await repeated(sessionId, "refund"))[0]).toContain("UNRUN-1001");

  await expect(append(call)).rejects.toMatchObject({ errorInfo: { reason: "SET_ASIDE" } });
  expect((await repeated(sessionId, "refund")).join()).not.toContain("UNRUN");
});
