import { MemoryClient } from "manga-memory/client";
import { chatHandler } from "manga-memory/server";
import { expect, onTestFinished, test, vi } from "vitest";
import { WebSocket } from "ws";
import { showAgentReplies } from "../../examples/use-chat/agent-replies.js";
import { connect } from "../../web-chat/browser/connect.js";
import { serveChat, textsIn } from "../integrations/use-chat.js";
import { useStack } from "../support/index.js";
import { LONE_TAB } from "./fixtures.js";

const stack = useStack();

test("an agent's reply appears in useChat once, and goes when it is redacted", async () => {
  vi.stubGlobal("WebSocket", WebSocket);
  const memory = new MemoryClient({ outputs: stack.outputs, metrics: false });
  const route = await serveChat(memory, {});
  const handler = chatHandler({ memory, identify: () => route.customerId });
  const chat = connect(
    { endpoint: "http://127.0.0.1/chat", fetch: (url, init) => handler(new Request(url, init)) },
    LONE_TAB,
  );
  onTestFinished(chat.close);
  const sessionId = await chat.start();
  const page = Object.assign(route.browser, { id: sessionId });
  showAgentReplies(chat, (update) => (page.messages = update(page.messages)));
  const shows = (...texts: string[]) => expect.poll(() => textsIn(page.messages)).toEqual(texts);

  await page.sendMessage({ text: "Help" });
  await stack.orchestrator.requestHandoff({ sessionId, reason: "Asked" });
  await stack.agent.claimHandoff({ sessionId });
  const { turn } = await stack.agent.reply({ sessionId, responseId: "a1", content: "Code 4242" });
  await shows("Help", "ok", "Code 4242");
  await stack.agent.reply({ sessionId, responseId: "a2", content: "Sorry." });
  await shows("Help", "ok", "Code 4242", "Sorry.");
  await stack.supervisor.redactTurn({ sessionId, turnId: turn.id });
  await shows("Help", "ok", "Sorry.");
});
