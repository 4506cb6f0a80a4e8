// Visits every state, in both themes.

import { test } from "vitest";
import { seedQueue } from "../../cli/demo/seed.js";
import { MemoryClient } from "../../client/index.js";
import { numberedTurns } from "../support/index.js";
import { ENDINGS } from "./endings.js";
import { claim, send, useConsole } from "./hooks.js";
import { inspect } from "./inspect.js";
import { block } from "./requests.js";

const { memory, newPage, signIn, handOff, held } = useConsole();

test("before the inbox", async () => {
  const page = await newPage();
  await page.goto(memory.outputs.consoleUrl);
  await page.getByText("Choose who to be").waitFor();
  await inspect(page, "sign-in");

  await page.route("**/local-config.json", (route) => route.fulfill({ status: 503 }));
  await page.reload();
  await page.getByText("HTTP 503").waitFor();
  await inspect(page, "start-failed");
});

test("an agent's day", async () => {
  const agent = await signIn("Agent 1");
  const { page } = agent;
  await agent.shows("The queue is clear");
  await inspect(page, "empty");

  await seedQueue(new MemoryClient({ outputs: memory.outputs }));
  await memory.agent2.claimHandoff({ sessionId: "demo-library-7c41e9" });
  await agent.open("demo-charged-twice");
  await page.getByText("Result of").click();
  await inspect(page, "waiting");

  await claim(agent, "demo-damaged-box-set");
  await send(agent, "Both volumes leave today.");
  await agent.shows(/^\s*Sent$/);
  await agent.reply.fill("/");
  await inspect(page, "canned");

  await page.context().setOffline(true);
  await send(agent, "Is the address the same?");
  await agent.button("Retry").waitFor();
  await agent.shows("Try again");
  await inspect(page, "offline");

  await agent.rows("Waiting").click();
  await agent.shows("Could not open the conversation");
  await inspect(page, "open-failed");
  await page.context().setOffline(false);
  await agent.transcript.waitFor();

  await agent.button("Keyboard shortcuts").click();
  await inspect(page, "shortcuts");
});

test("a supervisor's tools", async () => {
  const { sessionId, customerId, say } = await handOff({ turns: numberedTurns(2) });
  await say("Be brief.", { role: "SYSTEM" });
  await say("Timed out", { role: "TOOL", toolCallId: "call", isError: true });
  await say("My card is 4242 4242 4242 4242");
  await memory.agent.claimHandoff({ sessionId });
  const supervisor = await signIn("Supervisor");
  const { page, button, dialog } = supervisor;
  await supervisor.open(sessionId);

  await button("Redact").last().click();
  await inspect(page, "redact");
  await dialog.getByRole("button", { name: "Redact" }).click();
  await supervisor.shows("Redacted");
  await inspect(page, "supervisor");

  await button("Find a customer").click();
  await dialog.getByRole("textbox").fill(customerId);
  await button("Find").click();
  await button(/^Export customer/).waitFor();
  await inspect(page, "find");

  await dialog.getByRole("button", { name: "Erase customer" }).click();
  await page.getByLabel("to confirm").fill("erase");
  await inspect(page, "erase");
  await button("Erase").click();
  await supervisor.shows("Erasure complete");
  await inspect(page, "erased");
});

test("a phone", async () => {
  const long = "長".repeat(128);
  const session = {
    customerId: long,
    turns: numberedTurns(3),
    pageContext: JSON.stringify({ [long]: long }),
  };
  const { sessionId, say } = await handOff(session, { reason: "x".repeat(300), priority: 9 });
  await say("w".repeat(200));
  const agent = await signIn("Agent 1", { viewport: { width: 360, height: 700 } });
  await agent.rows("Waiting").waitFor();
  await inspect(agent.page, "narrow-inbox");

  await claim(agent, sessionId);
  await inspect(agent.page, "narrow-conversation");
  await agent.button("Details").click();
  await inspect(agent.page, "narrow-details");

  await agent.button("Back to the inbox").click();
  await agent.rows("Mine").waitFor();
});

test("text that was not sent", async () => {
  const agent = await signIn("Agent 1");
  const { page } = agent;
  const session = (customerId: string) => ({ customerId, turns: numberedTurns(4) });
  const [left, stuck, taken] = await Promise.all(
    ["tanaka", "suzuki", "okafor"].map((id) => held(session(id))),
  );
  await block(page, /mutation reply/);
  for (const { sessionId } of [left, stuck, taken]) {
    await agent.open(sessionId);
    await send(agent, "I have cancelled order A-7731.");
    await agent.reply.fill("The refund will reach you by");
  }
  await ENDINGS.left.strike(memory, left);
  await ENDINGS.takenOver.strike(memory, taken);
  await stuck.say("Hello?");
  await agent.unsentText.waitFor();
  await agent.shows("tanaka left");
  await inspect(page, "kept");
  await page.setViewportSize({ width: 390, height: 750 });
  await inspect(page, "narrow-taken-over");
  await agent.button("Back to the inbox").click();
  await inspect(page, "narrow-kept-list");

  await agent.open(stuck.sessionId);
  await send(agent, "Is there anything else?");
  await agent.shows("Waiting for the reply above");
  await agent.reply.fill("/refund");
  await inspect(page, "narrow-stuck");
  await page.setViewportSize({ width: 1280, height: 800 });
  await agent.button("Sign out").click();
  await inspect(page, "sign-out");
});
