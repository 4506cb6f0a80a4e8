import { expect, test } from "vitest";
import { numberedTurns } from "../support/index.js";
import { partsOf as widgetParts } from "../web-chat/parts.js";
import { claim, send, useConsole } from "./hooks.js";

const { memory, signIn, handOff } = useConsole();

test("the queue is by priority and then by age, its waits tick, and a requeue keeps its place", async () => {
  const agent = await signIn("Agent 1");
  const oldest = await handOff({}, { reason: "oldest" });
  await handOff({}, { reason: "newest" });
  await handOff({}, { reason: "urgent", priority: 9 });
  const reasons = () => agent.rows("Waiting").locator(".row-reason").allTextContents();
  await expect.poll(reasons).toEqual(["urgent", "oldest", "newest"]);
  const wait = () => agent.rows("Waiting").first().locator("time").textContent();
  const before = await wait();
  await expect.poll(wait).not.toBe(before);

  await claim(agent, oldest.sessionId);
  await agent.button("Requeue").click();
  await expect.poll(reasons).toEqual(["urgent", "oldest", "newest"]);

  await claim(agent, oldest.sessionId);
  await agent.button("Return to bot").click();
  await agent.shows("Returned to the bot");
  await expect.poll(reasons).toEqual(["urgent", "newest"]);
  expect(await memory.orchestrator.session(oldest)).toMatchObject({ handoff: { outcome: "RETURN_TO_BOT" } });
});

test("unread counts rise for a conversation that is not open, survive a reload, and clear on reading", async () => {
  const agent = await signIn("Agent 1");
  const [away, here] = [await handOff({ turns: numberedTurns(1) }), await handOff()];
  await claim(agent, away.sessionId);
  await away.say("Seen");
  await expect.poll(agent.stored).toMatch(/readThrough\\":\\"\d/);
  await claim(agent, here.sessionId);
  await away.say("Hello?");
  await away.say("Anyone?");
  await expect.poll(() => agent.page.title()).toBe("(2 unread) Agent console");

  await agent.page.reload();
  await agent.rows("Mine").filter({ hasText: "2 unread" }).click();
  await expect.poll(() => agent.page.title()).toBe("Agent console");
});

test("an agent cannot take a fresh claim, and is told why", async () => {
  const { sessionId } = await handOff();
  await memory.agent2.claimHandoff({ sessionId });
  const agent = await signIn("Agent 1");
  await agent.open(sessionId);
  await agent.button("Take over if idle").click();
  await agent.button("Take over").click();

  expect(await agent.page.locator(".claim").getByRole("alert").textContent()).toContain(
    "Another agent has claimed it",
  );
});

test("one person can be the demo shop's customer too", async () => {
  const agent = await signIn("Agent 1");
  const opened = agent.page.context().waitForEvent("page");
  await agent.page.getByRole("link", { name: "Open the demo shop" }).click();
  const customer = widgetParts(await opened);
  await customer.button("Open chat").click();
  await customer.say("What is in stock?");
  await customer.log.getByRole("table").waitFor();
  await customer.button("Sign in").click();
  await customer.say("A person, please");

  await agent.rows("Waiting").filter({ hasText: "demo-shopper" }).click();
  await agent.button("Claim").click();
  await send(agent, "On its way.");
  await customer.shows("On its way.");
  await agent.button("Resolve").click();
  await customer.shows("The person helping you has left.");
  await customer.button("Sign out").click();
  await customer.has();
});

test("the chosen theme outlasts a reload", async () => {
  const { page, button } = await signIn("Agent 1", { colorScheme: "light" });
  const background = () => page.evaluate("getComputedStyle(document.body).backgroundColor");
  const light = await background();
  await button("Switch to the dark theme").click();
  await page.reload();
  await button("Switch to the light theme").waitFor();

  expect(await background()).not.toBe(light);
});
