import type { Page, Route } from "playwright-core";
import { expect, test } from "vitest";
import { allTurns, contentsOf } from "../support/index.js";
import { claim, send, useConsole } from "./hooks.js";

const { memory, signIn, handOff } = useConsole();

async function holding(session: object = {}) {
  const [agent, handoff] = await Promise.all([signIn("Agent 1"), handOff(session)]);
  await claim(agent, handoff.sessionId);
  const stored = async () => contentsOf(await allTurns(memory.orchestrator, handoff.sessionId));
  return { agent, handoff, stored };
}

const onRequest = (page: Page, pattern: RegExp, handle: (route: Route) => unknown) =>
  page.route("**/graphql", (route) =>
    pattern.test(route.request().postData() ?? "") ? handle(route) : route.fallback(),
  );

test("a reply shows as sending, then as sent", async () => {
  const { agent } = await holding();
  const held = new Promise<Route>((hold) => void onRequest(agent.page, /mutation reply/, hold));
  await send(agent, "Hello");
  await agent.shows("Sending…");
  await (await held).continue();
  await agent.shows(/^\s*Sent$/);

  expect(await agent.messages()).toEqual(["Hello"]);
});

test("retrying a reply that was stored, though its answer was lost, does not double it", async () => {
  const { agent, stored } = await holding();
  agent.socket.tamper = () => [];
  let isLosing = true;
  await onRequest(agent.page, /query (context|turns)/, (route) => route.abort());
  await onRequest(agent.page, /mutation reply/, async (route) => {
    const response = await route.fetch();
    await (isLosing ? route.abort() : route.fulfill({ response }));
  });
  await send(agent, "Refunded");
  await agent.shows("Not sent");
  expect(await stored()).toEqual(["Refunded"]);

  isLosing = false;
  await agent.button("Retry").click();
  await agent.shows(/^\s*Sent$/);
  expect(await agent.messages()).toEqual(["Refunded"]);
  expect(await stored()).toEqual(["Refunded"]);
});

test("a failed reply and a draft survive a reload, and resolving does not lose the reply", async () => {
  const { agent, stored } = await holding();
  await onRequest(agent.page, /mutation reply/, (route) => route.abort());
  await send(agent, "First");
  await agent.shows("Not sent");
  await agent.reply.fill("Half a thought");
  await agent.page.unrouteAll();
  await agent.page.reload();
  expect(await agent.reply.inputValue()).toBe("Half a thought");

  await agent.button("Resolve").click();
  await agent.shows("Send or discard it first");
  await agent.button("Retry").click();
  await expect.poll(stored).toEqual(["First"]);
});

test("Enter does not send while an input method is composing, and Shift+Enter starts a line", async () => {
  const { agent, stored } = await holding();
  const devtools = await agent.page.context().newCDPSession(agent.page);
  await agent.reply.focus();
  await devtools.send("Input.imeSetComposition", { text: "へんきん", selectionStart: 4, selectionEnd: 4 });
  await devtools.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 13,
  });
  await devtools.send("Input.insertText", { text: "返金" });
  // Safari's confirming Enter comes after the composition has ended.
  await devtools.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await agent.reply.press("Shift+Enter");
  await agent.page.keyboard.insertText("します");
  await agent.reply.press("Enter");

  await expect.poll(stored).toEqual(["返金\nします"]);
});

test("a canned reply from the template fills the draft, and is not sent by picking it", async () => {
  const { agent, stored } = await holding();
  await agent.reply.fill("／MOMENT");
  await agent.reply.press("Enter");
  await agent.button("Canned replies").click();
  await agent.page.getByRole("option", { name: "Anything else" }).click();

  expect(await agent.reply.inputValue()).toMatch(/^One moment, please.*\. Is there anything else/);
  expect(await stored()).toEqual([]);
});

test("a blank or overlong reply is not sent, and the text is kept", async () => {
  const { agent } = await holding();
  await send(agent, " \n ");
  await send(agent, "x".repeat(65_538));
  await agent.shows("2 characters too long");

  expect(await agent.reply.inputValue()).toHaveLength(65_538);
  expect(await agent.messages()).toEqual([]);
});

type Holding = Awaited<ReturnType<typeof holding>>;
const resolve = ({ handoff: { sessionId, handoffId } }: Holding) =>
  memory.supervisor.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" });

test.each<[string, (held: Holding) => Promise<unknown>]>([
  ["the agent resolves", ({ agent }) => agent.button("Resolve").click()],
  ["a supervisor resolves", resolve],
  ["the customer is erased", ({ handoff: { customerId } }) => memory.privacy.eraseCustomer({ customerId })],
  ["the agent signs out", ({ agent }) => agent.button("Sign out").click()],
  [
    "it closes while the console is shut",
    async (held) => {
      await held.agent.page.goto(`${memory.outputs.consoleUrl}icon.svg`);
      await resolve(held);
      await held.agent.page.goto(memory.outputs.consoleUrl);
    },
  ],
])("a draft leaves the browser when %s", async (_when, end) => {
  const held = await holding();
  await held.agent.reply.fill("private words");
  expect(await held.agent.stored()).toContain("private words");
  await end(held);

  await expect.poll(held.agent.stored).toBe("{}");
});

test("another agent in the same browser does not get the draft", async () => {
  const { agent, handoff } = await holding();
  await agent.reply.fill("private words");
  await memory.agent.releaseHandoff({ ...handoff, outcome: "REQUEUE" });
  await agent.page.evaluate("sessionStorage.clear()");
  await agent.page.reload();
  await agent.page.getByRole("button", { name: "Agent 2" }).click();
  await agent.button("Claim").click();

  expect(await agent.reply.inputValue()).toBe("");
});
