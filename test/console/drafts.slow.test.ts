import { expect, test } from "vitest";
import { ENDINGS } from "./endings.js";
import { send, useConsole } from "./hooks.js";
import { block } from "./requests.js";

const { memory, signIn, held, holding } = useConsole();

test("a draft for a conversation that closed while the console was shut is offered until it is discarded", async () => {
  const { agent, customer } = await holding();
  await agent.reply.fill("private words");
  await agent.page.goto(`${memory.outputs.consoleUrl}icon.svg`);
  await ENDINGS.resolved.strike(memory, customer);
  await agent.page.goto(memory.outputs.consoleUrl);
  await agent.shows(`${customer.customerId} was resolved`);
  expect(await agent.keptTexts()).toEqual(["private words"]);

  await agent.button("Discard").click();
  expect(await agent.stored()).toBe("{}");
});

test("a draft leaves the browser when the customer is erased, and the agent is told without a name", async () => {
  const { agent, customer } = await holding({}, { clock: true });
  await agent.reply.fill("private words");
  expect(await agent.stored()).toContain("private words");
  await memory.privacy.eraseCustomer({ customerId: customer.customerId });
  await agent.poll();
  await agent.shows("Your unsent text went with a conversation that was erased");

  expect(await agent.stored()).toBe("{}");
  await agent.poll();
  const traces = new RegExp(`private words|${customer.customerId}|${customer.sessionId}`);
  await expect.poll(() => agent.page.content()).not.toMatch(traces);
});

test("another agent in the same browser does not get the draft", async () => {
  const { agent, customer } = await holding();
  await agent.reply.fill("private words");
  await memory.agent.releaseHandoff({ ...customer, outcome: "REQUEUE" });
  await agent.page.evaluate("sessionStorage.clear()");
  await agent.page.reload();
  await agent.page.getByRole("button", { name: "Agent 2" }).click();
  await agent.button("Claim").click();

  expect(await agent.reply.inputValue()).toBe("");
});

test("a draft never shows in a later session with the same id", async () => {
  const { agent, customer } = await holding({}, { clock: true });
  const { sessionId } = customer;
  await agent.reply.fill("private words");
  await memory.table.expire(sessionId);
  await memory.orchestrator.startSession({ sessionId, customerId: "a-stranger" });
  await memory.orchestrator.requestHandoff({ sessionId, reason: "Refund" });
  await agent.button("Claim").click();

  expect(await agent.reply.inputValue()).toBe("");
  expect(await agent.stored()).not.toContain("private words");
});

test("a draft outlives an expiry, and is there when the same customer comes back", async () => {
  const { agent, customer } = await holding({}, { clock: true });
  const { sessionId, customerId } = customer;
  await agent.reply.fill("Your refund");
  await ENDINGS.expired.strike(memory, customer);
  await agent.poll();
  await agent.shows(`${customerId} ${ENDINGS.expired.notice}`);
  await memory.orchestrator.startSession({ sessionId, customerId });
  await agent.poll();
  await agent.shows(`${customerId} ${ENDINGS.expired.notice}`);
  await memory.orchestrator.requestHandoff({ sessionId, reason: "Refund" });
  await agent.button("Claim").click();

  expect(await agent.reply.inputValue()).toBe("Your refund");
});

test("a reply from before a takeover is not sent unasked when the agent claims again", async () => {
  const { agent, customer } = await holding();
  await block(agent.page, /mutation reply/);
  await send(agent, "Stale");
  await agent.button("Retry").waitFor();
  await ENDINGS.requeued.strike(memory, customer);
  await agent.button("Claim").waitFor();
  await agent.page.unrouteAll();
  await agent.button("Claim").click();
  await send(agent, "Fresh");
  await agent.shows("It is from earlier");
  await agent.button("Discard").first().click();

  await expect.poll(customer.storedReplies).toEqual(["Fresh"]);
});

test("no keystroke is lost while another tab marks turns as read", async () => {
  const { agent, customer } = await holding();
  const second = await signIn("Agent 1", { beside: agent.page.context() });
  await second.open(customer.sessionId);
  const text = "The quick brown fox jumps over the lazy dog. ".repeat(6);
  await agent.reply.focus();
  await Promise.all([
    agent.page.keyboard.type(text),
    ...Array.from(text.slice(0, 20), (word) => customer.say(word)),
  ]);

  expect(await agent.reply.inputValue()).toBe(text);
  await expect.poll(() => second.reply.inputValue()).toBe(text);
});

test("a tab that was away during a sign-out is signed out when it comes back", async () => {
  const agent = await signIn("Agent 1");
  const away = await signIn("Agent 1", { beside: agent.page.context() });
  await away.page.goto(`${memory.outputs.consoleUrl}icon.svg`);
  await agent.button("Sign out").click();
  await agent.shows("Choose who to be");
  await away.page.goto(memory.outputs.consoleUrl);
  await away.page.getByRole("button", { name: "Agent 1" }).click();
  await away.connectionIs("Live");

  expect(await away.button("Sign out").count()).toBe(1);
});

test("a conversation that ends in the background leaves a notice, whose text can be copied", async () => {
  const agent = await signIn("Agent 1", { clock: true, permissions: ["clipboard-read", "clipboard-write"] });
  const endings = [ENDINGS.left, ENDINGS.takenOver, ENDINGS.expired];
  const customers = await Promise.all(endings.map(() => held()));
  await block(agent.page, /mutation reply/);
  for (const { sessionId, customerId } of customers) {
    await agent.open(sessionId);
    await send(agent, `Reply to ${customerId}`);
    await agent.reply.fill(`Draft for ${customerId}`);
  }
  await agent.open((await held()).sessionId);
  const notices = customers.map(({ customerId }, position) =>
    agent.page.getByRole("listitem").filter({ hasText: `${customerId} ${endings[position].notice}` }),
  );
  for (const [position, customer] of customers.entries()) await endings[position].strike(memory, customer);
  await agent.poll();
  for (const notice of notices) await notice.waitFor();

  await agent.page.reload();
  for (const [position, { customerId }] of customers.entries()) {
    await notices[position].getByRole("button", { name: "Copy" }).click();
    await notices[position].getByText("Copied").waitFor();
    const copied = await agent.page.evaluate("navigator.clipboard.readText()");
    expect(copied).toBe(`Reply to ${customerId}\n\nDraft for ${customerId}`);
    await notices[position].getByRole("button", { name: "Discard" }).click();
  }
  expect(await agent.stored()).toBe("{}");
});

test("one agent's tabs agree, and sign out together", async () => {
  const { agent, customer } = await holding();
  const beside = agent.page.context();
  const [second, colleague] = await Promise.all([
    signIn("Agent 1", { beside }),
    signIn("Agent 2", { beside }),
  ]);
  await second.open(customer.sessionId);
  await agent.reply.fill("Said once");
  await expect.poll(() => second.reply.inputValue()).toBe("Said once");
  await second.reply.press("Enter");
  await expect.poll(() => agent.reply.inputValue()).toBe("");
  for (const tab of [agent, second]) {
    await tab.shows(/^\s*Sent$/);
    await expect.poll(tab.messages).toEqual(["Said once"]);
  }

  await agent.button("Sign out").click();
  await agent.button("Requeue and sign out").click();
  for (const tab of [agent, second]) {
    await tab.shows("Choose who to be");
    expect(await tab.page.evaluate("localStorage.length + sessionStorage.length")).toBe(0);
  }
  expect(await colleague.button("Sign out").count()).toBe(1);
  expect(await customer.storedReplies()).toEqual(["Said once"]);
});
