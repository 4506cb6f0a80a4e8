// The benchmark's arithmetic and its page. Nothing here is timed, and the peers are not needed.

import { readFile } from "node:fs/promises";
import { expect, test } from "vitest";
import { drawChart } from "./report/chart.js";
import { billOf, dollarsOf } from "./report/dollars.js";
import { fill, readResults, renderFiles } from "./report/files.js";
import { tokenTargets } from "./report/prompts.js";
import { median, race } from "./timing.js";
import { newScript, TURN_BYTES } from "./turns.js";

const results = await readResults();

test("the page and its chart show the recorded results", async () => {
  for (const [path, text] of Object.entries(await renderFiles(results))) {
    expect(await readFile(path, "utf8"), path).toBe(text);
  }
});

test("with no option set, the recorded history tokens are within their targets", () => {
  const targets = tokenTargets(results.prompts);
  expect(targets).toHaveLength(5);
  for (const { sample, ratio, limit } of targets) expect(ratio, sample).toBeLessThanOrEqual(limit);
});

test("a table replaces the old one and nothing else, and needs a place", () => {
  const page = "A<!-- a -->old<!-- end -->B<!-- b -->old<!-- end -->";
  expect(fill(page, "a", "$&")).toBe("A<!-- a -->\n\n$&\n\n<!-- end -->B<!-- b -->old<!-- end -->");
  expect(() => fill(page, "c", "")).toThrow('"c"');
});

test("a bill adds AppSync and a share of a summary to the table's units", () => {
  const dollars = dollarsOf({
    exchange: { writeUnits: 8, readUnits: 8, appSyncRequests: 2 },
    summary: { writeUnits: 8, readUnits: 0, everyTurns: 4 },
  });
  expect(dollars.table).toBeCloseTo(5 + 1);
  expect(dollars.appSync).toBeCloseTo(8);
  expect(dollars.summaries).toBeCloseTo((5 + 0.2 + 2.303) / 2);
  expect(dollars.total).toBeCloseTo(17.75);
});

const NO_USE = { meteredExchanges: 1, writeUnits: 0, readUnits: 0, appSyncRequests: 0, summaries: 0 };

test("the headline is the store plus the cheaper bill for history, by the exchange", () => {
  const replay = {
    ...NO_USE,
    exchanges: 2,
    writeUnits: 8,
    appSyncRequests: 2,
    uncached: 400,
    realCached: 900,
    realSystemCached: 700,
  };
  const near = (bill) =>
    Object.fromEntries(Object.entries(bill).map(([part, value]) => [part, expect.closeTo(value)]));
  expect(billOf({ ...replay, cached: 100 })).toEqual(
    near({ store: 13, history: 150, total: 163, uncached: 613, real: 1063 }),
  );
  expect(billOf({ ...replay, cached: 500 }).total).toBeCloseTo(613);
});

test("bars are in proportion to the bills", () => {
  const replay = (sample, cached) => ({ ...NO_USE, sample, store: "A", exchanges: 1, cached, uncached: 99 });
  const chart = drawChart([replay("Short", 10), replay("Long", 40)]);
  const widths = [...chart.matchAll(/width="([\d.]+)" height="16" fill="#9aa4af"/g)].map(([, w]) =>
    Number(w),
  );
  // The first is the legend's.
  expect(widths.slice(1)).toEqual([100, 400]);
  expect(chart).toMatch(/Short.*\$30<.*Long.*\$120</s);
});

test("a race runs every trial once a round, and gives medians", async () => {
  const order = [];
  const trial = (times) => async (round) => (order.push(round), times[round]);
  expect(await race(3, { a: trial([9, 100, 10]), b: trial([3, 2, 1]) })).toEqual({ a: 10, b: 2 });
  expect(order).toEqual([0, 0, 1, 1, 2, 2]);
  expect(median([4, 1, 3, 2])).toBe(2.5);
});

test("turns are all one size, and a script finds each copy of its own", () => {
  const [script, other] = [newScript(), newScript()];
  const [first, second] = [script.next(), script.next()];
  expect([first, second].map(({ text }) => Buffer.byteLength(text))).toEqual([TURN_BYTES, TURN_BYTES]);
  expect(script.foundIn([second, other.next(), first, second])).toEqual([2, 1, 2]);
});
