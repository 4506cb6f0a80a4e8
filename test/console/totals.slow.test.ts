import type axe from "axe-core";
import { expect, test } from "vitest";
import { amend, lapse, waiting } from "../handoffs/helpers.js";
import { putAll } from "../privacy/support.js";
import { newSession } from "../support/index.js";
import { useConsole } from "./hooks.js";
import { inspectBothWidths } from "./inspect.js";
import { block } from "./requests.js";

const { memory, signIn } = useConsole({ environment: { HANDOFF_TIMEOUT_SECONDS: "600" } });

const MINUTE = 60_000;

/** Each step is the minutes that pass, who acts, and what they do. A rating may follow. */
const DAY: [customer: string, steps: string, rating?: number][] = [
  ["aiko", "1 agent claim, 4 agent RESOLVED", 5],
  ["aiko", "2 agent2 claim, 6 agent2 RETURN_TO_BOT", 2],
  ["aiko", "11 schedule timeout"],
  ["bo", "1 agent claim, 2 agent REQUEUE, 4 agent2 claim, 8 agent2 RESOLVED", 4],
  ["chen", "3 agent claim, 5 agent transfer, 7 agent2 RESOLVED"],
  ["dara", "4 agent claim, 9 supervisor RESOLVED", 1],
  ["eli", "1 agent claim, 1 agent REQUEUE, 5 orchestrator ABANDONED"],
  ["eli", "7 agent claim, 3 schedule requeue, 12 schedule timeout"],
  ["fumi", "2 orchestrator ABANDONED"],
  ["fumi", "3 agent claim, 7 agent RESOLVED", 4],
];

/** Makes the open handoff older, as if that time had passed. */
async function pass(sessionId: string, minutes: number) {
  const { handoff } = (await memory.table.get(sessionId))!;
  const times = ["requested_at", "claimed_at", "requeued_at"].filter((name) => name in handoff);
  await amend(
    memory,
    sessionId,
    Object.fromEntries(times.map((name) => [name, handoff[name] - minutes * MINUTE])),
  );
}

async function play(sessionId: string, steps: string) {
  const { handoffId } = await memory.orchestrator.requestHandoff({ sessionId, reason: "A late parcel" });
  const ids = { sessionId, handoffId };
  for (const [minutes, who, action] of steps.split(", ").map((step) => step.split(" "))) {
    await pass(sessionId, Number(minutes));
    if (action === "requeue")
      await lapse(memory, (await memory.agent.setPresence({ available: true })).agentId);
    if (who === "schedule") await memory.stack.runSchedules();
    else if (action === "claim") await memory[who].claimHandoff({ sessionId });
    else if (action !== "transfer") await memory[who].releaseHandoff({ ...ids, outcome: action });
    else {
      const { agentId } = await memory.agent2.setPresence({ available: true });
      await memory[who].transferHandoff({ ...ids, agentId });
    }
  }
  return ids;
}

/** Gives durations in half minutes: the other seconds are the test's own running time. */
const tidy = (text: string) =>
  text
    .replace(/m [01]\ds/g, "m")
    .replace(/m [34]\ds/g, ".5m")
    .replace(/\s+/g, " ")
    .trim();
const rowsOf = async (page, name: string) =>
  (await page.getByRole("table", { name }).locator("tbody tr").allInnerTexts()).map(tidy);

test("the totals of a day with requeues, transfers, timeouts and repeat handoffs are those counted from its script", async () => {
  for (const [customerId, steps, rating] of DAY) {
    await memory.orchestrator.startSession({ sessionId: `s-${customerId}`, customerId });
    const ids = await play(`s-${customerId}`, steps);
    if (rating)
      await memory.orchestrator.rateHandoff({ ...ids, rating, comment: rating < 2 ? "<b>Rude</b>" : null });
  }
  const supervisor = await signIn("Supervisor");
  const { page } = supervisor;
  await page.getByRole("link", { name: "Closed handoffs" }).press("Enter");

  // In the script's order, the waits are 1 2 11 5 3 4 6 19 2 3, and the handling times 4 6 10 12 9 1 3 7.
  await expect
    .poll(async () => tidy(await page.locator(".totals").innerText()))
    .toBe("Handoffs 10 Median wait 3.5m Median handling 6.5m Mean rating 3.2 from 5 ratings");
  expect(await page.locator("section > .outcomes li").allInnerTexts()).toEqual([
    "Resolved 5",
    "Returned to the bot 1",
    "Customer left 2",
    "Not claimed in time 2",
  ]);
  expect(await rowsOf(page, "Totals for each agent")).toEqual([
    "Agent 1 4 4.5m 3.5m 4.5 from 2 ratings Resolved 2 Customer left 1 Not claimed in time 1",
    "Agent 2 3 3m 10m 3.0 from 2 ratings Resolved 2 Returned to the bot 1",
    "Supervisor 1 4m 9m 1.0 from 1 rating Resolved 1",
    "No agent 2 6.5m – – Customer left 1 Not claimed in time 1",
  ]);
  expect((await rowsOf(page, "Closed handoffs"))[4]).toMatch(
    /^dara Resolved Agent 1 Closed by Supervisor 4m 9m 1 of 5 <b>Rude<\/b> /,
  );
  const bars = (await page.locator(".by-hour [role=img]").getAttribute("aria-label"))!.match(/(?<=: )\d+/g)!;
  expect(bars.reduce((sum, count) => sum + Number(count), 0)).toBe(10);
  await page.setViewportSize({ width: 1280, height: 1200 });
  await inspectBothWidths(page, "totals");
  for (const width of [390, 1280]) {
    await page.setViewportSize({ width, height: 1200 });
    const { violations } = await page.evaluate<axe.AxeResults>("axe.run('main')");
    expect
      .soft(
        violations.map(({ id }) => id),
        "not even a minor finding",
      )
      .toEqual([]);
  }

  // A list that cannot be read again could be showing a comment that has been redacted since.
  await block(page, /closedHandoffs/);
  await waiting(memory);
  await expect.poll(() => page.content(), { timeout: 20_000 }).not.toContain("Rude");
  await page.unrouteAll();

  await page.getByLabel("Period").press("ArrowUp");
  await supervisor.shows("No live session has a handoff that closed then.");
  await page.keyboard.press("End");
  await page.getByRole("link", { name: "dara" }).press("Enter");
  await supervisor.details.getByText("<b>Rude</b>").waitFor();
  await inspectBothWidths(page, "rated");
  await supervisor.button("Redact the rating's comment").press("Enter");
  await supervisor.shows("No repeat was found");
  await supervisor.button("Redact").press("Enter");
  await expect.poll(() => page.content()).not.toContain("Rude");
  await page.getByRole("link", { name: "Closed handoffs" }).press("Enter");
  await supervisor.shows("1 of 5");
  expect(await page.content()).not.toContain("Rude");
});

test("the totals cover the whole period, though the list shows one page", async () => {
  const before = (await memory.supervisor.closedHandoffs({})).items.length;
  const { sessionId } = await play(await newSession(memory.orchestrator), "1 agent claim, 1 agent RESOLVED");
  const [record] = await memory.table.items(sessionId, "HANDOFF#");
  const copy = (n: number) => {
    const id = `${record.handoff.id.slice(0, -4)}-${String(n).padStart(3, "0")}`;
    return JSON.parse(JSON.stringify(record).replaceAll(record.handoff.id, id));
  };
  await putAll(
    memory,
    Array.from({ length: 229 }, (_, n) => copy(n)),
  );
  const { page } = await signIn("Supervisor");
  await page.getByRole("link", { name: "Closed handoffs" }).click();
  await expect.poll(() => page.locator(".totals dd").first().innerText()).toBe(`${before + 230}`);
  expect(await rowsOf(page, "Closed handoffs")).toHaveLength(100);
});
