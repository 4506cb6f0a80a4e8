import { expect, test } from "vitest";
import {
  allTurns,
  contentsOf,
  newSession,
  numberedTurns,
  spawnCli,
  uniqueId,
  useStack,
} from "../support/index.js";
import { inFrontOf, refusal } from "./front.js";
import { asTerminal, chat, cli, fileOf, jsonl, outputsFileOf } from "./support.js";

const memory = useStack();
const storedTexts = async (sessionId: string) => contentsOf(await allTurns(memory.orchestrator, sessionId));
const chats = (count: number, texts: string[]) =>
  Array.from({ length: count }, () => chat(uniqueId(), texts));

test("stores a file's conversations, and a longer file later adds only what is new", async () => {
  const record = chat(uniqueId(), ["Hi", "Hello"], "c1");
  const first = await cli(memory, ["import", await fileOf(jsonl([record]))]);
  expect(first).toMatchObject({
    code: 0,
    stderr: "",
    stdout: "Imported 1 conversation: 2 turns added, 0 already stored, 0 problems.\n",
  });

  const longer = `id,customer_id,role,content\n${["user,Hi", "bot,Hello", "agent,Me"].map((row) => `${record.id},c1,${row}\n`).join("")}`;
  const second = await cli(memory, ["import", await fileOf(longer), "--json"], { env: asTerminal("stderr") });
  expect(JSON.parse(second.stdout)).toEqual({
    conversations: 1,
    turnsAdded: 1,
    turnsAlreadyStored: 2,
    problems: 0,
  });
  expect(second.stderr).toContain("\r\u001b[K0 conversations, 3 turns");
  expect(await memory.orchestrator.resume({ customerId: "c1" })).toMatchObject({
    session: { sessionId: record.id, turnCount: 3 },
    turns: [{ content: "Hi" }, { content: "Hello" }, { role: "AGENT" }],
  });
});

test("finishes after being killed midway, with every turn once and in order", async () => {
  const texts = [..."abcdef"];
  const records = chats(6, texts);
  const file = await fileOf(jsonl(records));
  let [appends, inFlight, mostInFlight] = [0, 0, 0];
  const front = await inFrontOf(memory, {
    async appendTurn(forward) {
      mostInFlight = Math.max(mostInFlight, ++inFlight);
      const reply = await forward();
      inFlight -= 1;
      if (++appends === 10) await killed.stop("SIGKILL");
      return reply;
    },
  });
  const killed = spawnCli([
    "import",
    file,
    "--concurrency",
    "3",
    "--outputs",
    await outputsFileOf(front.outputs),
  ]);
  expect(await killed.exited).toMatchObject({ signal: "SIGKILL" });
  expect([2, 3]).toContain(mostInFlight);

  const tally = JSON.parse((await cli(memory, ["import", file, "--json"])).stdout);
  expect(tally.turnsAlreadyStored).toBeGreaterThanOrEqual(10);
  expect(tally.turnsAdded).toBeGreaterThan(0);
  for (const { id } of records) {
    expect(await storedTexts(id)).toEqual(texts);
    expect(await memory.orchestrator.session({ sessionId: id })).toMatchObject({ turnCount: 6 });
  }
});

test("reports each refused record by its line, stores none of it, and stores the rest", async () => {
  const { orchestrator, agent } = memory;
  const live = await newSession(orchestrator, { turns: numberedTurns(1) });
  const owned = await newSession(orchestrator, { customerId: "owner" });
  const claimed = await newSession(orchestrator);
  await orchestrator.requestHandoff({ sessionId: claimed, reason: "Help" });
  await agent.claimHandoff({ sessionId: claimed });
  const [changed, tooLong, good] = [uniqueId(), uniqueId(), uniqueId()];
  await cli(memory, ["import", await fileOf(jsonl([chat(changed, ["first"])]))]);

  const records = [live, owned, claimed, changed].map((id) => chat(id, ["secret", "secret"]));
  const file = await fileOf(
    jsonl([...records, chat(tooLong, ["a", "secret".repeat(20_000)]), chat(good, ["ok"])]),
  );
  const { code, stdout, stderr } = await cli(memory, ["import", file]);

  expect(code).toBe(1);
  expect(stdout).toContain("1 conversation: 1 turn added, 0 already stored, 5 problems");
  expect(stderr.trimEnd().split("\n").sort()).toEqual(
    [
      "another conversation",
      "another customer",
      "An agent holds",
      "ResponseIdConflict",
      "may hold 65536",
    ].map((cause, index) => expect.stringMatching(`line ${index + 1}: .*${cause}`)),
  );
  expect(stderr).not.toContain("secret");
  expect(await Promise.all([live, owned, claimed, changed, good].map(storedTexts))).toEqual([
    ["turn 1"],
    [],
    [],
    ["first"],
    ["ok"],
  ]);
  await expect(storedTexts(tooLong)).rejects.toMatchObject({ errorType: "SessionNotFound" });
});

test.each(["Unavailable", "Unauthorized"])("stops at once when the API is %s", async (type) => {
  const tried = new Set();
  const front = await inFrontOf(memory, {
    startSession(_forward, { input }) {
      tried.add(input.sessionId);
      return refusal(type)();
    },
  });
  const { code, stderr } = await cli(front, [
    "import",
    await fileOf(jsonl(chats(50, ["a"]))),
    "--concurrency",
    "2",
  ]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(`^error: ${type}.*Run it again to finish.\n$`)]);
  expect(tried.size).toBeLessThanOrEqual(2);
});

test("keeps awkward text exactly", async () => {
  const texts = ["", " ", "\0\u001b[2J\u202e", "half \ud83d", '=1+1 ${x} "\\', "あ".repeat(65_536)];
  const [record] = chats(1, texts);
  expect(await cli(memory, ["import", await fileOf(jsonl([record]))])).toMatchObject({ code: 0 });
  expect(await storedTexts(record.id)).toEqual(texts);
});

test("a record's system is stored once, and changes nothing that was imported without it", async () => {
  const [earlier, fresh] = [uniqueId(), uniqueId()].map((customerId) => chat(undefined, ["Hi"], customerId));
  await cli(memory, ["import", await fileOf(jsonl([earlier]))]);
  const file = await fileOf(jsonl([earlier, fresh].map((record) => ({ ...record, system: "Be brief." }))));
  for (let n = 0; n < 2; n++) expect(await cli(memory, ["import", file])).toMatchObject({ code: 0 });
  const textsOf = async ({ customerId }) => {
    const { items } = await memory.orchestrator.customerSessions({ customerId });
    return Promise.all(items.map(({ sessionId }) => storedTexts(sessionId)));
  };
  expect([await textsOf(earlier), await textsOf(fresh)]).toEqual([[["Hi"]], [["Be brief.", "Hi"]]]);
});

test("a second import of records with no id adds nothing", async () => {
  const conversations = [
    { from: "human", value: uniqueId() },
    { from: "tool", value: "No call" },
  ];
  const file = await fileOf(
    jsonl([{ messages: [{ role: "user", content: uniqueId() }] }, { conversations }]),
  );
  expect((await cli(memory, ["import", file])).stdout).toContain("2 conversations: 3 turns added");
  expect((await cli(memory, ["import", file])).stdout).toContain(
    "0 turns added, 3 already stored, 0 problems",
  );
});

test("says a problem once, with the lines on which it recurs", async () => {
  const { code, stderr } = await cli(memory, ["import", await fileOf(jsonl([{ a: 1 }, { a: 2 }, { a: 3 }]))]);
  expect([code, ...stderr.trimEnd().split("\n")]).toEqual([
    1,
    expect.stringMatching(/line 1: messages is missing\. Write a conversation as /),
    expect.stringContaining("The problem of line 1 recurs 2 times, on line 2, 3."),
  ]);
});

test.each([
  ["full", []],
  ["chat", ["--format", "chat"]],
])("a %s export from before a clear is refused, so that no redacted text comes back", async (_, format) => {
  const { orchestrator: bot, privacy } = memory;
  const sessionId = await newSession(bot, { turns: [{ content: "Card 4111" }] });
  await bot.updateSession({ sessionId, state: '{"card":"Card 4111"}', pageContext: '"Card 4111"' });
  const exported = async (...flags) =>
    (await cli(memory, ["export", "--session", sessionId, ...flags])).stdout;
  const file = await fileOf(await exported(...format));
  await privacy.redactTurn({ sessionId, turnId: (await allTurns(bot, sessionId))[0].id });
  await privacy.redactSession({ sessionId, parts: ["STATE", "PAGE_CONTEXT"] });
  await bot.clearSession({ sessionId });

  const result = await cli(memory, ["import", file]);
  expect(await exported()).not.toContain("Card 4111");
  expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("has been cleared") });

  await bot.appendTurn({ sessionId, responseId: "new", role: "USER", content: "Hello" });
  expect(await cli(memory, ["import", await fileOf(await exported())])).toMatchObject({ code: 0 });
});
