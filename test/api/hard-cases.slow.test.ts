import fc from "fast-check";
import { expect, test } from "vitest";
import { allTurns, appendAll, contentsOf, newSession, numberedTurns, useStack } from "../support/index.js";

const memory = useStack();

const historyOf = async (sessionId: string) => contentsOf(await allTurns(memory.orchestrator, sessionId));
const said = (turns: { content: string }[]) => turns.map(({ content }) => content);

test("saying the same thing twice is two turns", async () => {
  const turns = [{ content: "a" }, { role: "ASSISTANT", content: "b" }, { content: "a" }];

  expect(await historyOf(await newSession(memory.orchestrator, { turns }))).toEqual(["a", "b", "a"]);
});

test("five turns sent again, then a sixth, are six turns", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(5) });
  const events = await appendAll(memory.orchestrator, sessionId, numberedTurns(6));

  expect(events.map(({ duplicate }) => duplicate)).toEqual([true, true, true, true, true, false]);
  expect(events[5].turnCount).toBe(6);
  expect(await historyOf(sessionId)).toEqual(said(numberedTurns(6)));
});

test("60 turns with 8 KB of metadata each are all stored, and still load", async () => {
  const turns = numberedTurns(60).map((turn) => ({
    ...turn,
    metadata: JSON.stringify({ trace: turn.content.padEnd(8192, ".") }),
  }));
  const sessionId = await newSession(memory.orchestrator, { turns });

  expect(await allTurns(memory.orchestrator, sessionId)).toMatchObject(turns);
  expect((await memory.orchestrator.context({ sessionId })).turns).toMatchObject(turns.slice(-10));
});

test("a 450 KB turn is refused, and a short one then succeeds", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const turn = { sessionId, responseId: "r1", role: "USER" };

  await expect(
    memory.orchestrator.appendTurn({ ...turn, content: "x".repeat(450 * 1024) }),
  ).rejects.toMatchObject({
    errorType: "InvalidInput",
  });
  expect(await memory.orchestrator.appendTurn({ ...turn, content: "short" })).toMatchObject({ turnCount: 1 });
  expect(await historyOf(sessionId)).toEqual(["short"]);
});

test("seven turns with one createdAt, read two at a time, come once each in the order sent", async () => {
  const createdAt = new Date(Date.now() - 60_000).toISOString();
  const turns = numberedTurns(7).map((turn) => ({ ...turn, createdAt }));
  const sessionId = await newSession(memory.orchestrator, { turns });

  expect(await allTurns(memory.orchestrator, sessionId, { limit: 2 })).toMatchObject(turns);
  expect(await allTurns(memory.orchestrator, sessionId, { limit: 2, newestFirst: true })).toMatchObject(
    turns.toReversed(),
  );
});

test("maxTurns: 3 on ten turns gives the newest three, oldest first", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(10) });
  const { turns } = await memory.orchestrator.context({ sessionId, maxTurns: 3 });

  expect(contentsOf(turns)).toEqual(["turn 8", "turn 9", "turn 10"]);
});

test.each([
  [2, ["ASSISTANT"]],
  [3, ["ASSISTANT"]],
  [4, ["ASSISTANT", "TOOL", "TOOL", "ASSISTANT"]],
])("a window of %i holds no tool result without its call", async (maxTurns, roles) => {
  const call = (id: string) => ({ id, name: "check_stock", arguments: "{}" });
  const sessionId = await newSession(memory.orchestrator, {
    turns: [
      { content: "Are volumes 1 and 2 in stock?" },
      { role: "ASSISTANT", toolCalls: [call("one"), call("two")] },
      { role: "TOOL", toolCallId: "one", content: "yes" },
      { role: "TOOL", toolCallId: "two", content: "timed out", isError: true },
      { role: "ASSISTANT", content: "Volume 1 is." },
    ],
  });
  const { turns, omittedTurns } = await memory.orchestrator.context({ sessionId, maxTurns });

  expect(turns.map(({ role }) => role)).toEqual(roles);
  expect(omittedTurns).toBe(5 - roles.length);
});

test.each([
  { score: 0.1, none: null, empty: "", list: [], off: false },
  { nested: { deep: [[], {}, [null, 0, -1.5e-7]] }, "": "empty key", S: "a", N: 1 },
  { big: 9007199254740991, tiny: 5e-324, huge: 1e300 },
  {},
])("metadata %j comes back as the same value, and a retry of it is a duplicate", async (value) => {
  const turn = { responseId: "r1", content: "hi", metadata: JSON.stringify(value) };
  const sessionId = await newSession(memory.orchestrator, { turns: [turn] });
  const [{ metadata }] = await allTurns(memory.orchestrator, sessionId);

  expect(JSON.parse(String(metadata))).toEqual(value);
  expect(await appendAll(memory.orchestrator, sessionId, [turn])).toMatchObject([{ duplicate: true }]);
});

test("two sub-agents writing at once leave one ordered history, each turn with its author", async () => {
  const sessionId = await newSession(memory.orchestrator);
  const turnsBy = (author: string) =>
    [1, 2, 3, 4, 5].map((step) => ({ role: "ASSISTANT", author, content: `${author} ${step}` }));
  const authors = ["search", "billing"];
  await Promise.all(authors.map((author) => appendAll(memory.orchestrator, sessionId, turnsBy(author))));

  const turns = await allTurns(memory.orchestrator, sessionId);
  const ids = turns.map(({ id }) => id);
  expect(ids).toEqual(ids.toSorted());
  for (const author of authors)
    expect(turns.filter((turn) => turn.author === author)).toMatchObject(turnsBy(author));
});

test("ids that differ in case, or look like keys, are separate sessions", async () => {
  const ids = ["Abc", "abc", "abc#TURN", "abc#", "META", "漫画 🐈", "\u00e9", "e\u0301"];
  for (const sessionId of ids) {
    await newSession(memory.orchestrator, { sessionId, turns: [{ responseId: "r1", content: sessionId }] });
  }

  for (const sessionId of ids) expect(await historyOf(sessionId)).toEqual([sessionId]);
});

test("null content and empty content stay different", async () => {
  const sessionId = await newSession(memory.orchestrator, {
    turns: [{ content: null }, { content: "" }, {}],
  });

  expect(await historyOf(sessionId)).toEqual([null, "", null]);
});

test("any text, under any ids, comes back as it was sent", async () => {
  const id = fc.string({ unit: "grapheme", minLength: 1, maxLength: 8 });
  const text = fc.string({ unit: "binary", maxLength: 200 });
  await fc.assert(
    fc.asyncProperty(id, text, text, async (responseId, content, args) => {
      const toolCalls = [{ id: responseId, name: "search", arguments: args }];
      const turn = { responseId, role: "ASSISTANT", content, toolCalls };
      const sessionId = await newSession(memory.orchestrator, { turns: [turn] });

      expect(await memory.orchestrator.turn({ sessionId, responseId })).toMatchObject(turn);
    }),
    { seed: 2, numRuns: 40 },
  );
});
