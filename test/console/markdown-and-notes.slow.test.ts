import { expect, test } from "vitest";
import { useConsole } from "./hooks.js";
import { visit } from "./hosted-visit.js";
import { writesOf } from "./requests.js";

const hooks = useConsole();
const { memory, held, holding } = hooks;

const MARKDOWN = `**『葬送のフリーレン』**は &copy; 3~5, 7~9 <b>bold</b> ![cover](https://shop.example/a.png)

[shop](https://shop.example/) [run](javascript:alert(1)) [hop](#session=other)`;

test("under the deployed policy, the bot's Markdown is formatted and loads nothing, and signing out sets away", async () => {
  const deep = [">".repeat(4000), `${"*".repeat(400)}x${"*".repeat(400)}`];
  const turns = [
    { content: MARKDOWN },
    ...[MARKDOWN, ...deep].map((content) => ({ role: "ASSISTANT", content })),
  ];
  const hash = `#session=${(await held({ turns })).sessionId}`;
  const { transcript, messages, button } = await visit(hooks, memory.outputs.tokens.agent, { hash });

  await expect
    .poll(messages)
    .toEqual([
      MARKDOWN,
      "『葬送のフリーレン』は © 3~5, 7~9 <b>bold</b>  Image: cover\nshop run hop",
      ...deep,
    ]);
  const elements = transcript.locator(".bubble :is(a, b, del, img, strong)");
  expect(await elements.evaluateAll((all) => all.map(({ outerHTML }) => outerHTML))).toEqual([
    "<strong>『葬送のフリーレン』</strong>",
    '<a href="https://shop.example/" title="https://shop.example/" target="_blank" rel="noreferrer">shop</a>',
  ]);

  await expect.poll(memory.supervisor.agents).toMatchObject([{ agentName: "Agent 1", available: true }]);
  await button("Sign out").click();
  await button("Requeue and sign out").click();
  await expect.poll(memory.supervisor.agents).toMatchObject([{ available: false }]);
});

test("a note's draft is never a reply, even after a reload, and the note goes with a transfer", async () => {
  const { agent, customer } = await holding({ turns: [{ content: "Refund me" }] });
  const { sessionId } = customer;
  const writes = writesOf(agent.page);
  await agent.reply.fill("One moment");
  await agent.button("Private note").press("Enter");
  await agent.page.keyboard.type("Third refund");
  await agent.page.reload();
  await agent.note.press("Enter");
  await expect.poll(() => memory.agent.notes({ sessionId })).toMatchObject([{ text: "Third refund" }]);
  await customer.say("Well?");
  await expect.poll(agent.entries).toEqual(["Refund me", "Third refund", "Well?"]);

  await memory.agent2.setPresence({ available: true });
  await agent.button("Transfer").press("Enter");
  await agent.dialog.getByRole("radio", { name: "Agent 2" }).press("Space");
  await agent.page.keyboard.press("Enter");
  await agent.shows(`${customer.customerId} was transferred to Agent 2`);
  expect(await agent.keptTexts()).toEqual(["One moment"]);
  expect(writes).toEqual([`addNote ${sessionId}`, `transferHandoff ${sessionId}`]);
});
