import { expect, test } from "vitest";
import { recordAlerts } from "./alerts.js";
import { ENDINGS } from "./endings.js";
import { useConsole, type Console } from "./hooks.js";
import { inspectBothWidths } from "./inspect.js";
import { block, hold, onRequest, writesOf } from "./requests.js";

const { memory, signIn, handOff, held, holding } = useConsole({
  environment: { HANDOFF_TIMEOUT_SECONDS: "1" },
});

const TABLE =
  "## In stock\n\n| Volume | Price |\n|-|-:|\n| **3** | ¥594 |\n\n- [x] See [the order](https://shop.example)\n- `A-7731`";

const presenceOf = async (name: string) =>
  (await memory.supervisor.agents()).find(({ agentName }) => agentName === name);

const overdue = ({ requestedAt }) =>
  expect.poll(() => Date.now() - Date.parse(requestedAt)).toBeGreaterThan(1000);

test("two tabs agree on presence, and alert once between them, without names or text", async () => {
  const customer = await held();
  const first = await signIn("Agent 1", { permissions: ["notifications"], clock: true });
  const second = await signIn("Agent 1", { beside: first.page.context() });
  const alerts = await recordAlerts([first.page, second.page]);
  for (const tab of [first, second]) await tab.open(customer.sessionId);
  await customer.say("Nothing is on yet");
  for (const tab of [first, second]) await tab.shows("Nothing is on yet");
  await first.button("Alerts").press("Enter");
  for (const name of ["desktop notification", "Play a sound"])
    await first.page.getByLabel(name).press("Space");
  await inspectBothWidths(first.page, "alerts");
  await first.page.keyboard.press("Escape");

  await first.page.getByRole("switch").press("Space");
  await second.page.getByRole("switch", { checked: false }).waitFor();
  await expect.poll(() => presenceOf("Agent 1")).toMatchObject({ available: false });
  await handOff();
  for (const tab of [first, second]) await tab.rows("Waiting").waitFor();
  // The one chime is the sample that choosing the sound plays.
  expect(await alerts()).toEqual({ notifications: [], chimes: 1 });
  await second.page.getByRole("switch").press("Space");
  await first.page.getByRole("switch", { checked: true }).waitFor();
  const { seenAt } = await presenceOf("Agent 1");
  await first.page.clock.fastForward(30_000);
  await expect.poll(() => presenceOf("Agent 1")).toSatisfy((now) => now.available && now.seenAt > seenAt);

  const { sessionId, handoffId, customerId } = await handOff();
  for (const tab of [first, second]) await tab.rows("Waiting").filter({ hasText: customerId }).waitFor();
  await customer.say("My card is 4242");
  await memory.supervisor.transferHandoff({
    sessionId,
    handoffId,
    agentId: (await presenceOf("Agent 1")).agentId,
  });
  for (const tab of [first, second]) await tab.shows("From Supervisor");
  const titles = [
    "A conversation was transferred to you",
    "A customer has written to you",
    "A customer is waiting",
  ];
  await expect.poll(alerts).toEqual({
    notifications: titles.map((title) => JSON.stringify([title, { silent: true }])),
    chimes: 4,
  });
  await expect.poll(() => first.page.title()).toContain("1 transferred to you");
  await inspectBothWidths(first.page, "transferred");
  await first.open(sessionId);
  await first.shows("Supervisor transferred this conversation to you.");
  await second.page.getByText("From Supervisor").first().waitFor({ state: "detached" });
});

test("a note is stored once though its answer is lost, is redacted everywhere, and is kept through an ending", async () => {
  const turns = [{ content: "Is volume 3 in stock?" }, { role: "ASSISTANT", content: TABLE }];
  const [{ agent, customer }, supervisor] = await Promise.all([
    holding({ turns, ttlSeconds: 600 }),
    signIn("Supervisor"),
  ]);
  const { sessionId } = customer;
  await agent.shows(/This handoff closes at about .*its session is expiring/);
  await agent.rows("Mine").getByText("Closing soon").waitFor();
  await supervisor.open(sessionId);
  await block(agent.page, /query notes/);
  await onRequest(agent.page, /addNote/, (route) => route.fetch().then(() => route.abort()));
  await agent.button("Private note").press("Enter");
  await agent.page.keyboard.type("Card <b>4242</b>\nCall back\nhalf a thou");
  await agent.shows("Waiting for the note above");
  await inspectBothWidths(agent.page, "notes");
  await agent.button("Resolve").click();
  await agent.shows("A note is not saved yet");
  // A retry may be in flight, and can then no longer be aborted.
  await agent.page.unrouteAll({ behavior: "ignoreErrors" });
  await agent.button("Try again").click();
  const notesOf =
    ({ transcript }: Console) =>
    () =>
      transcript.locator(".note > p").allTextContents();
  for (const each of [agent, supervisor])
    await expect.poll(notesOf(each)).toEqual(["Card <b>4242</b>", "Call back"]);

  await supervisor.button("Redact the note").first().press("Enter");
  await supervisor.dialog.getByRole("button", { name: "Redact" }).click();
  await expect.poll(notesOf(agent)).toEqual(["Redacted", "Call back"]);

  const writes = writesOf(agent.page);
  await agent.note.focus();
  await ENDINGS.left.strike(memory, customer);
  await agent.shows(`${customer.customerId} left`);
  await agent.page.keyboard.type("ght\nmore");
  expect(await agent.page.getByLabel("Unsaved note").inputValue()).toBe("half a thought\nmore");
  expect(await agent.page.content()).not.toContain("Call back");
  expect(writes).toEqual([]);
  await memory.orchestrator.clearSession({ sessionId });
  await customer.say("Again");
  await expect.poll(supervisor.entries).toEqual(["Again"]);
});

test("of a claim, a transfer and a timeout that race, every console shows the one result", async () => {
  const consoles = await Promise.all(
    (["Agent 1", "Agent 2", "Supervisor"] as const).map((name) => signIn(name, { polling: false })),
  );
  const [claimer, , supervisor] = consoles;
  await expect.poll(() => presenceOf("Agent 2")).toMatchObject({ available: true });

  for (const ahead of ["claim", "timeout", "none"]) {
    const { sessionId, customerId } = await handOff();
    await Promise.all(consoles.map((each) => each.open(sessionId)));
    const standing = async () => (await memory.supervisor.session({ sessionId })).handoff;
    const moves = {
      claim: await hold(claimer.page, /claimHandoff/),
      transfer: await hold(supervisor.page, /transferHandoff/),
      timeout: () => memory.stack.runSchedules(),
    };
    const answers = [claimer, supervisor].map(({ page }) =>
      page.waitForResponse((response) => /mutation \w+Handoff/.test(response.request().postData() ?? "")),
    );
    await claimer.button("Claim").click();
    await supervisor.button("Assign").click();
    await supervisor.dialog.getByRole("radio", { name: "Agent 2" }).check();
    if (ahead === "claim") await inspectBothWidths(supervisor.page, "assign");
    await supervisor.dialog.getByRole("button", { name: "Assign" }).click();
    await overdue(await standing());
    if (ahead !== "none") {
      await moves[ahead]();
      await expect.poll(standing).not.toMatchObject({ status: "WAITING" });
    }
    await Promise.all([...Object.values(moves).map((move) => move()), ...answers]);

    const { agentName, outcome } = await standing();
    // A supervisor may move a claim that is already made.
    const possible = {
      claim: ["Agent 2"],
      timeout: ["TIMED_OUT"],
      none: ["Agent 1", "Agent 2", "TIMED_OUT"],
    };
    expect(possible[ahead]).toContain(agentName ?? outcome);
    const holds = ["Agent 1", "Agent 2", "Supervisor"].map((name) => name === agentName);
    const listsWithIt = (each: Console) =>
      each.page
        .locator(".lists section", { hasText: customerId })
        .evaluateAll((lists) => lists.map((list) => list.ariaLabel));
    await expect
      .poll(() => Promise.all(consoles.map(listsWithIt)))
      .toEqual(holds.map((isHolder) => (outcome ? [] : [isHolder ? "Mine" : "With others"])));
    await expect
      .poll(() => Promise.all(consoles.map(({ reply }) => reply.count())))
      .toEqual(holds.map(Number));
    await consoles[holds.indexOf(false)].shows(
      outcome ? "nobody claimed it in time" : `${agentName} has this conversation`,
    );
  }
});

test("only a supervisor sees closed handoffs, newest first, under the desk's figures", async () => {
  const [resolved, expired] = [
    await held({ customerId: "tanaka" }),
    await held({ customerId: "okafor", ttlSeconds: 100 }),
  ];
  await ENDINGS.resolved.strike(memory, resolved);
  await memory.stack.runSchedules();
  await handOff();
  const supervisor = await signIn("Supervisor");
  await supervisor.page.getByRole("link", { name: "Closed handoffs" }).press("Enter");
  const rows = supervisor.page.getByRole("table", { name: "Closed handoffs" }).locator("tbody tr");
  await expect
    .poll(async () => (await rows.allInnerTexts()).slice(0, 2))
    .toEqual([
      expect.stringMatching(/^okafor\sSession expired\sAgent 1\s\d+s\s\d+s\s/),
      expect.stringMatching(/^tanaka\sResolved\sAgent 1\s+Closed by Supervisor\s+\d+s\s\d+s\s/),
    ]);
  await memory.agent.setPresence({ available: false });
  await memory.agent2.setPresence({ available: true });
  await handOff();
  await expect
    .poll(() => supervisor.page.locator(".figures").textContent())
    .toMatch(/^Waiting now2Longest wait\d+sAgents online2$/);
  await inspectBothWidths(supervisor.page, "closed");
  await rows.getByRole("link", { name: expired.customerId }).press("Enter");
  await supervisor.details.getByText("Session expired").waitFor();

  const { page } = await signIn("Agent 1");
  await page.evaluate(() => (location.hash = "#closed"));
  await page.reload();
  await page.getByRole("region", { name: "Waiting" }).getByRole("link").first().waitFor();
  expect(await page.getByText("Closed handoffs").count()).toBe(0);
});
