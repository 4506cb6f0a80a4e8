// An agent's words stay until the agent lets them go, except after an erasure.

import { expect, test } from "vitest";
import { ENDINGS } from "./endings.js";
import { send, useConsole } from "./hooks.js";
import { inspect } from "./inspect.js";

const { memory, signIn, held, holding } = useConsole();

test("a draft is carried on at its end, and a search that matches nothing is not sent", async () => {
  const [{ agent, customer }, other] = await Promise.all([holding(), held()]);
  const { keyboard } = agent.page;
  await agent.reply.fill("Your refund");
  await agent.open(other.sessionId);
  await agent.open(customer.sessionId);
  await keyboard.press("Alt+Enter");
  await keyboard.type(" was");
  await agent.open(other.sessionId);
  await agent.rows("Mine").filter({ hasText: customer.customerId }).click();
  await agent.page.getByRole("heading", { name: customer.customerId }).waitFor();
  await keyboard.type(" sent.\n/refund\n");
  await agent.shows("No canned reply matches");
  expect(await agent.reply.inputValue()).toBe("/refund");

  await send(agent, " /help lists the commands");
  await expect.poll(customer.storedReplies).toEqual(["Your refund was sent.", "/help lists the commands"]);
});

test("resolving or signing out with a draft asks first", async () => {
  const [{ agent, customer }, other] = await Promise.all([holding({}, { clock: true }), held()]);
  await agent.reply.fill("private words");
  for (const action of ["Resolve", "Sign out"]) {
    await agent.button(action).click();
    await agent.button("Cancel").click();
  }
  expect(await agent.reply.inputValue()).toBe("private words");
  expect(await memory.orchestrator.session(customer)).toMatchObject({ status: "CLAIMED" });

  await agent.button("Resolve").click();
  await agent.button("Discard and resolve").click();
  await agent.shows(`Resolved: ${customer.customerId}`);
  expect(await agent.stored()).toBe("{}");
  // No hidden element keeps the name, which an erasure could then not reach.
  await agent.poll();
  await expect.poll(() => agent.page.content()).not.toContain(customer.customerId);

  await agent.open(other.sessionId);
  await agent.reply.fill("more words");
  await agent.button("Sign out").click();
  await agent.button("Requeue and sign out").click();
  await agent.shows("Choose who to be");
  expect(await agent.stored()).toBe("{}");
});

test("an erasure takes every agent's drafts and notices out of the browser, and nobody else's", async () => {
  const [{ agent, customer }, spared] = await Promise.all([holding(), held()]);
  await agent.reply.fill("private words");
  await agent.open(spared.sessionId);
  await agent.reply.fill("spared words");
  await ENDINGS.left.strike(memory, customer);
  await ENDINGS.left.strike(memory, spared);
  await agent.shows(`${customer.customerId} left the conversation`);
  const beside = agent.page.context();
  await agent.page.close();
  await memory.privacy.eraseCustomer({ customerId: customer.customerId });

  const next = await signIn("Agent 2", { beside });
  await expect
    .poll(next.stored)
    .not.toMatch(new RegExp(`private|${customer.sessionId}|${customer.customerId}`));
  expect(await next.stored()).toContain("spared words");
  expect(await next.page.content()).not.toContain("spared");
});

test("a draft stored by the first release opens whole, and its reply is sent only when asked", async () => {
  const [agent, customer] = await Promise.all([signIn("Agent 1"), held()]);
  const { turn } = await customer.say("Seen before");
  await customer.say("New");
  const { agentId } = (await memory.orchestrator.session(customer)).handoff!;
  await agent.page.evaluate(
    ([name, value]) => localStorage.setItem(name, value),
    [
      `manga-memory:notes:v1:${agentId}:${customer.sessionId}`,
      `{"draft":"Half a thought","unsent":[{"responseId":"5b0c1c1e-6f0b-4c59-9d53-0d7e8a1f2b3c","content":"返金しました"}],"readThrough":"${turn!.id}"}`,
    ],
  );
  await agent.page.reload();
  await agent.rows("Mine").filter({ hasText: "Not sent" }).filter({ hasText: "1 unread" }).click();
  expect(await agent.reply.inputValue()).toBe("Half a thought");
  expect(await customer.storedReplies()).toEqual([]);

  await agent.button("Retry").click();
  await expect.poll(customer.storedReplies).toEqual(["返金しました"]);
});

test("at 390 px, the open conversation shows that another customer has written, or has left", async () => {
  const narrow = { viewport: { width: 390, height: 750 } };
  const [{ agent, customer: leaver }, writer, open] = await Promise.all([
    holding({}, narrow),
    held(),
    held(),
  ]);
  await agent.reply.fill("Half a thought");
  await agent.open(open.sessionId);
  await writer.say("Hello?");
  await ENDINGS.left.strike(memory, leaver);
  const others = agent.page.getByRole("navigation", { name: "Your other conversations" }).getByRole("link");
  await others.filter({ hasText: leaver.customerId }).filter({ hasText: "Text kept" }).click();
  expect(await agent.unsentText.inputValue()).toBe("Half a thought");
  await inspect(agent.page, "narrow-kept");

  await others.filter({ hasText: writer.customerId }).filter({ hasText: "1 unread" }).click();
  await expect.poll(agent.messages).toEqual(["Hello?"]);
});

test("a draft of version 3 opens whole, with its note and its file", async () => {
  const [agent, customer] = await Promise.all([signIn("Agent 1"), held()]);
  const { handoff, createdAt } = await memory.orchestrator.session(customer);
  const file = { id: "a".repeat(64), mediaType: "text/plain", name: "label.txt", size: 5 };
  const addressee = { customerId: customer.customerId, sessionCreatedAt: createdAt };
  const words = { draft: "返金", files: [file], unsent: [], noteDraft: "Ask Bo", unsavedNotes: [] };
  await agent.page.evaluate(
    ([name, value]) => localStorage.setItem(name, value),
    [
      `manga-memory:notes:v1:${handoff!.agentId}:${customer.sessionId}`,
      JSON.stringify({ ...words, readThrough: "", editedAt: 1, addressee, v: 3 }),
    ],
  );
  await agent.page.reload();
  await agent.open(customer.sessionId);
  expect(await agent.note.inputValue()).toBe("Ask Bo");
  await agent.button(/^Reply/).click();
  expect(await agent.reply.inputValue()).toBe("返金");
  await agent.shows("label.txt");
});
