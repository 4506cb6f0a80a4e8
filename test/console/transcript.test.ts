import { expect, test } from "vitest";
import { longSession } from "../privacy/support.js";
import { appendAll, numberedTurns } from "../support/index.js";
import { claim, send, useConsole, type Console } from "./hooks.js";

const { memory, signIn, handOff } = useConsole();

const topOf = async (agent: Console, text: string) =>
  (await agent.transcript.getByText(text, { exact: true }).boundingBox())!.y;
const scrollTo = (agent: Console, top: number) =>
  agent.transcript.evaluate((view, to) => void (view.scrollTop = to), top);
const distanceFromEnd = (agent: Console) =>
  agent.transcript.evaluate((view) => view.scrollHeight - view.clientHeight - view.scrollTop);

test("a session of 2,000 turns opens with one page, and older ones load without moving the reader", async () => {
  const sessionId = await longSession(memory, {}, "long ago", 1900);
  const turns = numberedTurns(100, 1901);
  await appendAll(memory.orchestrator, sessionId, turns);
  await memory.orchestrator.requestHandoff({ sessionId, reason: "Long" });

  const agent = await signIn("Agent 1", { polling: false });
  let pages = 0;
  agent.page.on("request", (request) => void (pages += Number(/query turns/.test(request.postData() ?? ""))));
  await agent.open(sessionId);
  expect(await agent.messages()).toEqual(turns.slice(-50).map(({ content }) => content));
  expect(await distanceFromEnd(agent)).toBeLessThan(2);
  await agent.details.getByText("2,000").waitFor();
  expect(pages).toBe(1);

  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  await agent.page.route("**/graphql", (route) => released.then(() => route.continue()));
  await scrollTo(agent, 0);
  const before = await topOf(agent, "turn 1951");
  release();
  await expect.poll(agent.messages).toEqual(turns.map(({ content }) => content));
  expect(Math.abs((await topOf(agent, "turn 1951")) - before)).toBeLessThan(2);
  expect(pages).toBe(2);
});

test("a new turn is followed at the end, and does not move a reader who has scrolled", async () => {
  const { sessionId, say } = await handOff({ turns: numberedTurns(30) });
  const agent = await signIn("Agent 1");
  await claim(agent, sessionId);
  await say("one\n\n\nmore");
  await agent.shows("more");
  await expect.poll(() => distanceFromEnd(agent)).toBeLessThan(2);

  await scrollTo(agent, 500);
  await agent.button("Latest").waitFor();
  const before = await topOf(agent, "turn 10");
  await say("and another");
  await agent.button("1 new message").waitFor();
  expect(await topOf(agent, "turn 10")).toBe(before);

  await agent.button("1 new message").click();
  await expect.poll(() => agent.page.title()).toBe("Agent console");
  expect(await distanceFromEnd(agent)).toBeLessThan(2);
});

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
  for (const shown of [text, link, sessionId]) expect(await agent.details.textContent()).toContain(shown);
  expect(await agent.page.locator("img[src=x], [onerror], main a, a[href^=javascript]").count()).toBe(0);
});
