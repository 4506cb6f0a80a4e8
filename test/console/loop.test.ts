import { expect, test } from "vitest";
import { allTurns, numberedTurns } from "../support/index.js";
import { claim, send, useConsole } from "./hooks.js";

const { memory, signIn, handOff } = useConsole();

test("two agents see a request, one claims it, messages flow both ways, and it is resolved", async () => {
  const [first, second] = await Promise.all([signIn("Agent 1"), signIn("Agent 2")]);
  const { sessionId, say } = await handOff({ turns: numberedTurns(2) }, { reason: "Wrong volume" });
  for (const agent of [first, second]) {
    await agent.rows("Waiting").getByText("Wrong volume").waitFor();
    await expect.poll(() => agent.page.title()).toBe("(1 waiting) Agent console");
  }

  await first.rows("Waiting").click();
  await first.button("Claim").click();
  await second.rows("With others").getByText("Agent 1").waitFor();
  expect(await second.rows("Waiting").count()).toBe(0);

  await send(first, "Which volume came?");
  await first.shows(/^\s*Sent$/);
  await say("三巻です");
  await expect.poll(first.messages).toEqual(["turn 1", "turn 2", "Which volume came?", "三巻です"]);
  expect((await allTurns(memory.orchestrator, sessionId))[2]).toMatchObject({
    role: "AGENT",
    author: "Agent 1",
  });

  await first.button("Resolve").click();
  await first.shows("Resolved: customer-");
  for (const agent of [first, second]) await agent.shows("The queue is clear");
  expect((await memory.orchestrator.session({ sessionId })).handoff).toMatchObject({ outcome: "RESOLVED" });
});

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

  expect(await agent.dialog.getByRole("alert").textContent()).toContain("Another agent has claimed it");
});

test("the keyboard alone opens, claims, answers and resolves", async () => {
  await handOff({}, { priority: 1 });
  const { sessionId, customerId } = await handOff();
  const agent = await signIn("Agent 1");
  const { keyboard } = agent.page;
  await agent.rows("Waiting").nth(1).waitFor();
  await keyboard.press("j");
  await agent.transcript.waitFor();
  await keyboard.press("j");
  await agent.page.getByRole("heading", { name: customerId }).waitFor();
  await keyboard.press("c");
  await agent.reply.waitFor();
  await keyboard.type("just checking");
  await keyboard.press("Escape");
  await keyboard.press("?");
  await agent.dialog.waitFor();
  await keyboard.press("Escape");
  await agent.dialog.waitFor({ state: "detached" });
  await keyboard.press("r");
  await keyboard.press("Enter");
  await agent.shows(/^\s*Sent$/);
  expect(await agent.messages()).toEqual(["just checking"]);

  for (const key of ["Shift+Tab", "Shift+Tab", "Enter"]) await keyboard.press(key);
  await expect.poll(() => memory.orchestrator.session({ sessionId })).toMatchObject({ status: "BOT" });
});

test("one person can play the customer too", async () => {
  const agent = await signIn("Agent 1");
  const chat = agent.page.getByRole("log", { name: "The customer's chat" });
  await agent.button("Play the customer").click();
  await agent.page.getByLabel("Message as the customer").fill("Where is it?");
  await agent.button("Send as the customer").click();
  await chat.getByText("only a stand-in").waitFor();
  await agent.button("Ask for a person").click();

  await agent.rows("Waiting").click();
  await agent.button("Claim").click();
  await send(agent, "On its way.");
  await chat.getByText("On its way.").waitFor();
  await agent.button("Resolve").click();
  await chat.getByText("You are talking to the bot").waitFor();
  expect(await chat.locator(".bubble").count()).toBe(3);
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
