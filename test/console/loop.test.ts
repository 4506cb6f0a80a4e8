import { expect, test } from "vitest";
import { allTurns, numberedTurns } from "../support/index.js";
import { send, useConsole } from "./hooks.js";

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

  await send(first, "I will send volume 4.");
  await expect.poll(() => first.page.getByText(/^\s*Sent$/).count()).toBe(2);
  await first.button("Resolve").click();
  await first.shows("Resolved: customer-");
  for (const agent of [first, second]) await agent.shows("The queue is clear");
  expect((await memory.orchestrator.session({ sessionId })).handoff).toMatchObject({ outcome: "RESOLVED" });
});

test("the keyboard alone opens, claims, answers and resolves", async () => {
  await handOff({}, { priority: 1 });
  const { sessionId, customerId } = await handOff();
  const agent = await signIn("Agent 1");
  const { keyboard } = agent.page;
  await agent.rows("Waiting").nth(1).waitFor();
  await keyboard.press("Alt+ArrowDown");
  await agent.transcript.waitFor();
  await keyboard.press("Alt+ArrowDown");
  await agent.page.getByRole("heading", { name: customerId }).waitFor();
  await keyboard.press("Alt+Enter");
  await agent.button("Requeue").waitFor();
  await keyboard.type("just checking");
  await keyboard.press("Escape");
  await keyboard.press("Control+/");
  await agent.dialog.waitFor();
  await keyboard.press("Escape");
  // A dialog loses its role a moment before it leaves the page and gives the keys back.
  await agent.page.locator("dialog").waitFor({ state: "detached" });
  await keyboard.press("Alt+Enter");
  await keyboard.press("Enter");
  await agent.shows(/^\s*Sent$/);
  expect(await agent.messages()).toEqual(["just checking"]);

  // Back past the two boxes' buttons and the transcript, to Resolve.
  for (let stop = 0; stop < 4; stop++) await keyboard.press("Shift+Tab");
  await keyboard.press("Enter");
  await expect.poll(() => memory.orchestrator.session({ sessionId })).toMatchObject({ status: "BOT" });
});
