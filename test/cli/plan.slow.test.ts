import { randomUUID } from "node:crypto";
import { describe, expect, test } from "vitest";
import { historyOf } from "../../cli/plan/history.js";
import { purgeUnits, unitsOf } from "../../cli/plan/units.js";
import { cycleOf } from "../../cli/plan/window.js";
import { meter } from "../bench/meter.js";
import { newCache } from "../bench/prompts/billing.js";
import { ourSide } from "../bench/prompts/sides.js";
import { sortKeysOf } from "../privacy/support.js";
import { useStack } from "../support/index.js";

let order = 10_000;
const textOf = (bytes: number) =>
  Array.from({ length: 200 }, () => `Order ${order++} ships on Friday.`)
    .join(" ")
    .slice(0, bytes);

describe("the units of each operation are the metered ones", () => {
  const memory = useStack({ proxy: true });

  // At these sizes a reply costs what a message does. The next test has one at which it costs more.
  test.each([
    { turnBytes: 600, pageContextBytes: 200, signedIn: true },
    { turnBytes: 600, pageContextBytes: 200, signedIn: false },
    { turnBytes: 1024, pageContextBytes: 200, signedIn: true },
    { turnBytes: 3000, pageContextBytes: 1200, signedIn: true },
  ])("%o", async (shape) => {
    const sessionId = randomUUID();
    const customerId = shape.signedIn ? randomUUID() : undefined;
    const pageContext = JSON.stringify("p".repeat(shape.pageContextBytes - 2));
    const append = () => {
      const content = textOf(shape.turnBytes);
      return memory.orchestrator.appendTurn({ sessionId, responseId: randomUUID(), role: "USER", content });
    };
    const bill = async (work: () => Promise<unknown>) => {
      const { readUnits, writeUnits } = await memory.proxy.bill(() => work().then(() => memory.stack.idle()));
      return { reads: readUnits, writes: writeUnits };
    };

    const start = await bill(() => memory.orchestrator.startSession({ sessionId, customerId, pageContext }));
    for (let turn = 1; turn <= 21; turn++) await append().then(() => memory.stack.idle());
    const ordinary = await bill(append);
    // The 23rd turn makes a summary due.
    const due = await bill(append);
    const load = await bill(() => memory.orchestrator.loadContext({ sessionId }));
    const summary = { reads: due.reads - ordinary.reads, writes: due.writes - ordinary.writes };

    const planned = Object.entries(unitsOf({ ...shape, window: "sliding" })).map(
      ([name, { reads, tableWrites, indexWrites, listWrites }]) => [
        name,
        { reads, writes: tableWrites + indexWrites + listWrites },
      ],
    );
    expect({ start, append: ordinary, load, summary }).toEqual(Object.fromEntries(planned));

    // The costliest order: TTL takes META before any other item.
    const summaries = (await sortKeysOf(memory, sessionId)).filter((key) =>
      key.startsWith("SUMMARY#"),
    ).length;
    await memory.table.set(sessionId, "META", "ttl", Math.floor(Date.now() / 1000) - 5);
    const { calls } = await memory.proxy.bill(() =>
      memory.stack.sweepExpired().then(() => memory.stack.idle()),
    );
    // The scan and the delete of META stand in for TTL, which is free.
    const paid = calls.filter(({ action }) => action !== "Scan" && action !== "DeleteItem");
    const total = (unit: string) => paid.reduce((sum, call) => sum + (call[unit] ?? 0), 0);
    const purge = purgeUnits({ ...shape, window: "sliding" }, 23, summaries);
    // The first summary may not fill its budget.
    expect(purge.tableWrites - total("writeUnits")).toBeOneOf([0, 1]);
    expect(Math.abs(total("readUnits") - purge.reads)).toBeLessThanOrEqual(1);
  });

  // Turns of 800 bytes reach the high mark by their number, and those of 3,000 by their tokens.
  test.each([800, 3000])(
    "in a stable window from step to step, with turns of %i bytes",
    async (turnBytes) => {
      const shape = { window: "stable", turnBytes, pageContextBytes: 0, signedIn: true } as const;
      const { unsummarized, folded } = cycleOf(shape);
      const { play } = await ourSide(memory.outputs, "stable").open();
      const prompts = [];
      const converse = async (turns: number) => {
        for (let count = 0; count < turns; count += 2) {
          const [question, reply] = ["user", "assistant"].map((role) => ({
            role,
            content: textOf(turnBytes),
          }));
          prompts.push(...(await play({ question, answer: [reply] })));
          await memory.stack.idle();
        }
      };
      await converse(unsummarized);
      const { usage, summaries } = await meter(memory, () => converse(folded));

      const { append, load, summary } = unitsOf(shape);
      const planned = (unit) => folded * append[unit] + (folded / 2) * load[unit] + summary[unit];
      expect(summaries).toBe(1);
      expect(usage.writeUnits).toBe(planned("tableWrites") + planned("indexWrites"));
      expect(usage.readUnits / planned("reads")).toBeCloseTo(1, 1);

      const bills = prompts.map(newCache()).slice(unsummarized / 2);
      for (const [kind, { tokensPerCall }] of Object.entries(historyOf(shape, 1))) {
        const billed = bills.reduce((sum, tokens) => sum + tokens[kind], 0) / bills.length;
        expect(billed / tokensPerCall, kind).toBeCloseTo(1, 1);
      }
    },
  );
});
