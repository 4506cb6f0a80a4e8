import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { toModelPrompt } from "../../client/frameworks/ai.js";
import { Pool } from "../../local/lambda/pool.js";
import { turnsToFold, turnsToFoldNow } from "../../model/stable-window.js";
import { useStack } from "../support/index.js";
import { begin, call, result } from "./answers.js";
import { converse, down, newIds, rig, textsOf } from "./support.js";

const stack = useStack({ proxy: true });
const stable = (marks = {}) => ({ ...newIds(), window: "stable", ...marks });
const toolConfig = { tools: [{ toolSpec: { name: "refund" } }] };

/** Each format's prompt as a list of the pieces that a provider's cache matches. */
const piecesOf = (exchange) => [
  exchange.toOpenAI(),
  toModelPrompt(exchange.context, { cache: false }).messages,
  ...[{ toolConfig }, {}].map((options) =>
    exchange
      .toConverse(options)
      .messages.flatMap(({ role, content }) => content.map((block) => [role, block])),
  ),
];

async function talk(memory, ids, from: number, to: number) {
  for (let n = from; n <= to; n++) {
    await converse(memory, ids, n);
    await stack.stack.idle();
  }
}

test("between steps each prompt begins with the one before, from any process, and no turn is missing", async () => {
  const { another } = await rig(stack);
  const ids = stable({ maxTurns: 16 });
  const invoke = vi.spyOn(Pool.prototype, "invoke");
  let before;
  let steps = 0;
  for (const [n, calls] of fc.sample(fc.nat(2), { seed: 13, numRuns: 14 }).entries()) {
    for (let step = 0; step <= calls; step++) {
      const exchange = await begin(another(), ids, `q${n}`);
      const { summary, turns, session, omittedTurns } = exchange.context;
      const now = { through: summary?.throughTurnId, pieces: piecesOf(exchange) };
      expect([(summary?.turnCount ?? 0) + turns.length, omittedTurns, turns[0].role]).toEqual([
        session.turnCount,
        0,
        "USER",
      ]);
      expect(turns.length - 2 * step).toBeLessThanOrEqual(16);
      if (now.through !== before?.through) {
        expect(step).toBe(0);
        steps += 1;
      } else if (before) {
        expect(now.pieces.map((pieces, at) => pieces.slice(0, before.pieces[at].length))).toEqual(
          before.pieces,
        );
      }
      before = now;
      await exchange.save(step < calls ? [call(`c${n}_${step}`), result(`c${n}_${step}`)] : `a${n}`);
      await stack.stack.idle();
    }
  }
  const summaries = await stack.table.items(ids.sessionId, "SUMMARY#");
  const runs = invoke.mock.calls.filter((args) => JSON.stringify(args).includes("roll"));
  invoke.mockRestore();
  expect(steps).toBeGreaterThan(1);
  expect(runs).toHaveLength(summaries.length);
  expect(summaries.length - steps).toBeLessThanOrEqual(1);
});

test("by default it steps from 40 turns to 10, and a load is two queries", async () => {
  const { memory } = await rig(stack);
  const ids = stable();
  await talk(memory, ids, 1, 19);
  const chat = await memory.open(ids);
  expect((await chat.load()).context).toMatchObject({ summary: null, turns: { length: 38 } });
  expect(await memory.context({ sessionId: ids.sessionId, maxTurns: 10 })).toMatchObject({
    session: { window: "STABLE" },
    omittedTurns: 28,
  });
  await talk(memory, ids, 20, 20);
  const { result: loaded, calls } = await stack.proxy.record(() => chat.load());
  expect(loaded.context).toMatchObject({ summary: { turnCount: 30 }, turns: { length: 10 } });
  expect(calls.map(({ action }) => action)).toEqual(["Query", "Query"]);
});

test("it steps at its mark in tokens too, and keeps the last exchange however large", async () => {
  const { memory } = await rig(stack);
  const ids = stable({ maxTokens: 200 });
  await talk(memory, ids, 1, 2);
  await (await begin(memory, ids, "q3")).save("word ".repeat(200));
  await stack.stack.idle();
  expect((await begin(memory, ids, "q4")).context).toMatchObject({
    summary: { turnCount: 4 },
    turns: { length: 3 },
  });
});

test("while the summariser is down the window grows, and it steps at the next reply after that", async () => {
  const { memory } = await rig(stack);
  const ids = stable({ maxTurns: 8 });
  const outage = vi.spyOn(Pool.prototype, "invoke").mockResolvedValue({ result: "{}" } as never);
  await talk(memory, ids, 1, 7);
  outage.mockRestore();
  const chat = await memory.open(ids);
  expect((await chat.load()).context).toMatchObject({
    summary: null,
    turns: { length: 14 },
    omittedTurns: 0,
  });
  await talk(memory, ids, 8, 8);
  expect(textsOf(await chat.load())).toEqual(["q8", "a8"]);
});

test.each([
  ["a handoff", 8, (_, chat) => chat.requestHandoff({ reason: "Asked" })],
  ["summarizeSession", 8, (memory, { sessionId }) => memory.summarizeSession({ sessionId })],
  [
    "putSummary",
    2,
    async (memory, { sessionId }) => {
      const { id } = await memory.turn({ sessionId, responseId: "m1:reply:1" });
      await memory.putSummary({ sessionId, text: "Mine.", throughTurnId: id });
    },
  ],
])("%s is a step", async (_, turnCount, step) => {
  const { memory } = await rig(stack);
  const ids = stable();
  await talk(memory, ids, 1, 6);
  const chat = await memory.open(ids);
  await step(memory, chat);
  await stack.stack.idle();
  expect((await chat.load()).context).toMatchObject({
    summary: { turnCount },
    turns: { length: 12 - turnCount },
  });
});

test("an outage neither cuts it to ten turns nor loses the choice", async () => {
  const { memory, api } = await rig(stack);
  const [ids, unstarted] = [stable(), stable()];
  await talk(memory, ids, 1, 6);
  api.fault = down;
  expect((await converse(memory, ids, 7)).turn.context.turns).toHaveLength(14);
  await begin(memory, unstarted);
  await expect
    .poll(() => stack.orchestrator.session({ sessionId: unstarted.sessionId }))
    .toMatchObject({ window: "STABLE" });
});

test("an unknown window is refused", async () => {
  await expect((await rig(stack)).memory.open({ window: "fixed" as never })).rejects.toThrow(
    "window must be",
  );
});

test("a step leaves the most whole exchanges that fit a quarter of the mark, and at least one", () => {
  const turn = fc.record({
    role: fc.constantFrom("USER", "ASSISTANT", "TOOL"),
    tokens: fc.integer({ min: 1, max: 60 }),
  });
  const fits = (turns) => turns.length <= 5 && turns.reduce((sum, { tokens }) => sum + tokens, 0) <= 100;
  const property = fc.property(fc.array(turn, { minLength: 4, maxLength: 30 }), (rest) => {
    const window = [{ role: "USER", tokens: 1 }, ...rest];
    const starts = window.flatMap(({ role }, index) => (role === "USER" ? [index] : []));
    expect(turnsToFold(window, { turns: 20, tokens: 400 })).toBe(
      starts.find((at) => fits(window.slice(at))) ?? starts.at(-1),
    );
    expect(turnsToFoldNow(window)).toBe(starts.findLast((at) => window.length - at >= 3));
  });
  fc.assert(property, { seed: 13 });
});
