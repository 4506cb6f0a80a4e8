import { expect, test } from "vitest";
import { send, useConsole } from "./hooks.js";

const { memory, signIn, handOff } = useConsole();

test("shows the summary, the page and the expiry, and folds tool calls", async () => {
  const toolCalls = [{ id: "c1", name: "find_order", arguments: '{"order":12345678901234567890}' }];
  const { sessionId, say } = await handOff({ turns: [{ role: "ASSISTANT", toolCalls }], ttlSeconds: 7200 });
  const { turn } = await say("shipped", { role: "TOOL", toolCallId: "c1" });
  await memory.orchestrator.putSummary({ sessionId, text: "Wants a refund.", throughTurnId: turn!.id });
  const agent = await signIn("Agent 1");
  await agent.open(sessionId);
  await agent.details.getByText("Wants a refund.").waitFor();
  await agent.shows(/Expires in 1h 5\dm/);
  await agent.shows("Result of find_order");

  const call = agent.transcript.getByText("12345678901234567890");
  expect(await call.isVisible()).toBe(false);
  await agent.transcript.getByText("Called find_order").click();
  expect(await call.isVisible()).toBe(true);

  await say("I moved", { pageContext: JSON.stringify({ url: "https://shop.example/cart" }) });
  await agent.details.getByRole("link", { name: "https://shop.example/cart" }).waitFor();
});

test("markup and javascript: links stay text, wherever they are", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const link = "javascript:alert(1)";
  const text = `${markup} <a href="${link}">here</a> [here](${link})`;
  const toolCalls = [{ id: "c1", name: markup, arguments: text }];
  const pageContext = JSON.stringify({ url: link, spaced: ` ${link}`, [markup]: { text } });
  const turns = [{ content: text }, { role: "ASSISTANT", author: markup, toolCalls }];
  const { sessionId } = await handOff(
    { sessionId: `${markup}#&%`, customerId: markup, pageContext, turns },
    { reason: text },
  );
  const agent = await signIn("Agent 1");
  await agent.rows("Waiting").click();
  await agent.button("Claim").click();
  await send(agent, text);
  await agent.shows(/^\s*Sent$/);

  expect(await agent.messages()).toEqual([text, text]);
  expect(await agent.rows("Mine").textContent()).toContain(text);
  for (const shown of [text, link, sessionId.replaceAll(" ", "␣")])
    expect(await agent.details.textContent()).toContain(shown);
  expect(await agent.page.locator("img[src=x], [onerror], main a, a[href^=javascript]").count()).toBe(0);
});
