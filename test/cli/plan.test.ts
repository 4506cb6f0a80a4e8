import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { WINDOWS } from "../../cli/plan/window.js";
import { projectPath, resourcesOf, runCli } from "../support/index.js";

const plan = async (...args: string[]) => JSON.parse((await runCli(["plan", "--json", ...args])).stdout);

test("a plan worked by hand", async () => {
  // 20 turns, 10 loads, 4 summaries and half a start a second, for an hour.
  // A session's 20 messages, 20 replies of 2 units, 40 response ids and 8 summaries of 3 take 124 units to purge.
  const { perSecond, monthlyDollars, quotasToRaise } = await plan(
    ...["--sessions", "600", "--messages-per-minute", "2", "--session-minutes", "20", "--hours", "1"],
    ...["--window", "sliding"],
  );
  expect(perSecond).toMatchObject({
    tableWrites: 82.5 + 62,
    purgeWrites: 62,
    indexWrites: 40.5,
    listWrites: 0.5,
    apiRequests: 20.5,
    callsByFunction: { Summaries: 4, Gzip: 0, Stream: 0.5, Handoffs: 1 / 60 },
  });
  expect(monthlyDollars.onDemand.dynamodbWrites).toBeCloseTo(185.5 * 3600 * 0.625e-6, 6);
  expect(monthlyDollars.onDemand.appSync).toBeCloseTo(0.2952, 6);
  expect(monthlyDollars.provisioned.dynamodbWrites).toBeCloseTo(265 * 0.00065, 6);
  // Calls of 100 ms: 14,400 summaries at 1,769 MB, and 1,800 purges and 60 runs of the schedule at 512 MB.
  expect(monthlyDollars.onDemand.lambda).toBeCloseTo(0.03605 + 0.00161, 5);
  expect(monthlyDollars.onDemand.s3).toBeCloseTo(3600 * 5e-6, 6);
  // A twentieth of 73,800 requests.
  expect(monthlyDollars.onDemand.xRay).toBeCloseTo(0.01845, 6);
  expect(quotasToRaise).toEqual([]);
});

test("a sliding window gains nothing from a cache, and the default one summarises less often", async () => {
  const traffic = ["--sessions", "900", "--hours", "1"];
  const [sliding, stable] = await Promise.all([plan(...traffic, "--window", "sliding"), plan(...traffic)]);
  // A summary of 516 tokens and ten turns of 204, for each of 108,000 calls.
  const bill = { tokensPerCall: 2556, monthlyDollars: expect.closeTo(828.144, 3) };
  expect(sliding.history).toEqual({ uncached: bill, cached: bill });
  expect(stable.history.cached.tokensPerCall).toBeLessThan(2556);
  expect(stable.perSecond.lambdaCalls).toBeLessThan(sliding.perSecond.lambdaCalls);
});

test("handoffs can exceed the quota of invalidations, and tracing can be off", async () => {
  const flags = ["--sessions", "900,000", "--handoff-percent", "50", "--trace-percent", "0"];
  const { quotasToRaise, monthlyDollars } = await plan(...flags);
  expect(quotasToRaise).toContainEqual({
    name: expect.stringContaining("invalidations"),
    needed: 500,
    default: 100,
  });
  expect(monthlyDollars.onDemand.xRay).toBe(0);
});

test("the schedule reads every open handoff each minute", async () => {
  const [none, all] = await Promise.all(
    ["0", "100"].map((percent) => plan("--sessions", "8,192", "--handoff-percent", percent)),
  );
  // 8,192 entries of 500 bytes are 1,000 pages of 4 KB, at half a unit each. An empty query costs one page.
  expect((all.perSecond.reads - none.perSecond.reads) * 60).toBeCloseTo(499.5);
});

test("an unknown window is refused, with the choices", async () => {
  expect(await runCli(["plan", "--sessions", "1", "--window", "10"])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("sliding, stable"),
  });
});

test("customerChat adds a signal and a poll to each turn, and a token and a connection to each session", async () => {
  const traffic = ["--sessions", "600", "--session-minutes", "20", "--handoff-percent", "0", "--hours", "1"];
  const plans = await Promise.all(
    [[], ["--customer-chat"]].map((flags) => plan(...traffic, "--window", "sliding", ...flags)),
  );
  const added = (read) => read(plans[1]) - read(plans[0]);
  // 40 turns and half a start a second: 40 signals, 60.5 polls and half a token.
  expect(added(({ perSecond }) => perSecond.apiRequests)).toBeCloseTo(101);
  expect(added(({ perSecond }) => perSecond.reads)).toBeCloseTo(122);
  expect(added(({ perSecond }) => perSecond.lambdaCalls)).toBeCloseTo(41);
  expect(added(({ perSecond }) => perSecond.tableWrites)).toBe(0);
  const appSync = 3600 * (101 * 4e-6 + 41 * 2e-6 + 10 * 0.08e-6);
  expect(added(({ monthlyDollars }) => monthlyDollars.onDemand.appSync)).toBeCloseTo(appSync, 6);
});

test("over GraphQL, each turn adds a request and a Lambda call, and nothing on the table", async () => {
  const [client, graphql] = await Promise.all(
    [[], ["--over-graphql"]].map((flags) => plan("--sessions", "600", ...flags)),
  );
  for (const [rate, added] of Object.entries({ apiRequests: 40, lambdaCalls: 40, reads: 0, tableWrites: 0 }))
    expect(graphql.perSecond[rate] - client.perSecond[rate], rate).toBeCloseTo(added);
  // Two requests, two calls of 100 ms at 512 MB, and a twentieth of two traces.
  const dollars = client.dollarsAMillionExchanges;
  expect(dollars.graphql - dollars.client).toBeCloseTo(8 + 1.733 + 0.5);
  expect(graphql.dollarsAMillionExchanges).toEqual(dollars);
});

test("guests write nothing to the customer index", async () => {
  expect((await plan("--sessions", "600", "--guest-percent", "100")).perSecond.indexWrites).toBe(0);
});

test.each(["0", "-5", "many", "1,5", "1e3", ""])("--sessions '%s' is refused by name", async (sessions) => {
  expect(await runCli(["plan", "--sessions", sessions])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("--sessions"),
  });
});

test("the manual compares the windows with the command's figures", async () => {
  const plans = await Promise.all(WINDOWS.map((window) => plan("--sessions", "500,000", "--window", window)));
  const manual = readFileSync(projectPath("docs/benchmark.md"), "utf8").replace(/[ ,]/g, "");
  const [sliding, stable] = plans.map(({ perSecond, monthlyDollars, history }) =>
    [
      perSecond.tableWrites,
      perSecond.reads,
      perSecond.lambdaCalls,
      monthlyDollars.onDemand.total,
      history.uncached.tokensPerCall,
      history.cached.tokensPerCall,
    ].map(Math.round),
  );
  sliding.forEach((value, row) => expect(manual).toContain(`|${value}|${stable[row]}|`));
});

test("the manual shows what the command prints", async () => {
  const { stdout } = await runCli(["plan", "--sessions", "500,000"]);
  expect(stdout).toContain("DynamoDB write units, table");
  expect(readFileSync(projectPath("docs/benchmark.md"), "utf8")).toContain(stdout);
});

test("an idle stack pays for its four dashboards, its alarms, a key and two secrets", async () => {
  const { idle } = await plan("--sessions", "1");
  const alarms = resourcesOf("AWS::CloudWatch::Alarm");
  const metrics = alarms.flatMap(({ Metrics = [{ MetricStat: {} }] }) =>
    Metrics.filter((each) => each.MetricStat),
  );
  expect(idle).toMatchObject({ dashboards: 12, keysAndSecrets: 1.8 });
  expect(idle.total).toBeCloseTo(13.8 + metrics.length / 10, 6);
});
