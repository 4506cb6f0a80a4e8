import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { unitsOf } from "../../cli/plan/units.js";
import { projectPath, runCli, useStack } from "../support/index.js";

const plan = async (...args: string[]) => JSON.parse((await runCli(["plan", "--json", ...args])).stdout);

describe("the units of each operation are the metered ones", () => {
  const memory = useStack({ proxy: true });

  test.each([
    { turnBytes: 800, pageContextBytes: 200, signedIn: true },
    { turnBytes: 800, pageContextBytes: 200, signedIn: false },
    { turnBytes: 1024, pageContextBytes: 200, signedIn: true },
    { turnBytes: 3000, pageContextBytes: 1200, signedIn: true },
  ])("%o", async (shape) => {
    const sessionId = randomUUID();
    const customerId = shape.signedIn ? randomUUID() : undefined;
    const pageContext = JSON.stringify("p".repeat(shape.pageContextBytes - 2));
    let order = 10_000;
    const append = () => {
      const sentences = Array.from({ length: 100 }, () => `Order ${order++} ships on Friday.`);
      const content = sentences.join(" ").slice(0, shape.turnBytes);
      return memory.orchestrator.appendTurn({ sessionId, responseId: randomUUID(), role: "USER", content });
    };
    const meter = async (work: () => Promise<unknown>) => {
      const { readUnits, writeUnits } = await memory.proxy.bill(() => work().then(() => memory.stack.idle()));
      return { reads: readUnits, writes: writeUnits };
    };

    const start = await meter(() => memory.orchestrator.startSession({ sessionId, customerId, pageContext }));
    for (let turn = 1; turn <= 21; turn++) await append().then(() => memory.stack.idle());
    const ordinary = await meter(append);
    // The 23rd turn makes a summary due.
    const due = await meter(append);
    const load = await meter(() => memory.orchestrator.loadContext({ sessionId }));
    const summary = { reads: due.reads - ordinary.reads, writes: due.writes - ordinary.writes };

    const planned = Object.entries(unitsOf(shape)).map(([name, { reads, tableWrites, indexWrites }]) => [
      name,
      { reads, writes: tableWrites + indexWrites },
    ]);
    expect({ start, append: ordinary, load, summary }).toEqual(Object.fromEntries(planned));
  });
});

test("a plan worked by hand", async () => {
  // 20 turns, 10 loads, 4 summaries and half a start a second, for an hour.
  const { perSecond, monthlyDollars, quotasToRaise } = await plan(
    ...["--sessions", "600", "--messages-per-minute", "2", "--session-minutes", "20", "--hours", "1"],
  );
  expect(perSecond).toMatchObject({
    tableWrites: 72.5,
    indexWrites: 40.5,
    apiRequests: 20.5,
    lambdaCalls: 4,
  });
  expect(monthlyDollars.onDemand.dynamodbWrites).toBeCloseTo(0.25425, 6);
  expect(monthlyDollars.onDemand.appSync).toBeCloseTo(0.2952, 6);
  expect(monthlyDollars.provisioned.dynamodbWrites).toBeCloseTo(162 * 0.00065, 6);
  expect(quotasToRaise).toEqual([]);
});

test("guests write nothing to the index", async () => {
  expect((await plan("--sessions", "600", "--guest-percent", "100")).perSecond.indexWrites).toBe(0);
});

test.each(["0", "-5", "many", "1,5", "1e3", ""])("--sessions '%s' is refused by name", async (sessions) => {
  expect(await runCli(["plan", "--sessions", sessions])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--sessions"),
  });
});

test("the manual shows what the command prints", async () => {
  const { stdout } = await runCli(["plan", "--sessions", "500,000"]);
  expect(stdout).toContain("DynamoDB write units, table");
  expect(readFileSync(projectPath("docs/capacity.md"), "utf8")).toContain(stdout);
});
