import { readdir, readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, test } from "vitest";
import { exportFile } from "../../model/export-file.js";
import {
  allTurns,
  appendAll,
  newSession,
  numberedTurns,
  spawnCli,
  temporaryFolder,
  type TestStack,
  uniqueId,
  useStack,
} from "../support/index.js";
import { type Answer, inFrontOf, refusal } from "./front.js";
import { cli, fileOf, outputsFileOf, parseLines, withoutPrivacy } from "./support.js";

const source = useStack();
const target = useStack();

const turnsIn = async ({ orchestrator }: TestStack, sessionId: string) =>
  (await allTurns(orchestrator, sessionId)).map(({ id, ...turn }) => turn);
const exported = async (sessionId: string) =>
  fileOf((await cli(source, ["export", "--session", sessionId])).stdout);

/** Has each kind of thing that an export holds. Its first turn is redacted, and a summary covers two. */
async function richSession(customerId = uniqueId()) {
  const { orchestrator, privacy, agent } = source;
  const sessionId = await newSession(orchestrator, {
    customerId,
    tier: "PREMIUM",
    pageContext: '{"page":7}',
  });
  const [first, second] = await appendAll(orchestrator, sessionId, [
    { content: "My card is 4111", createdAt: "2020-01-01T00:00:00.000Z" },
    {
      role: "ASSISTANT",
      toolCalls: [{ id: "t", name: "pay", arguments: "{}" }],
      metadata: '{"metadata":"1"}',
      usage: { model: "m", inputTokens: 4, outputTokens: 3, cacheReadTokens: 2, cacheWriteTokens: 1 },
      traceId: "trace",
    },
    { role: "TOOL", toolCallId: "t", isError: true, author: "pay", content: "" },
  ]);
  await orchestrator.requestHandoff({ sessionId, reason: "Payment" });
  await agent.claimHandoff({ sessionId });
  await agent.reply({ sessionId, responseId: "a1", content: "I can help" });
  await privacy.redactTurn({ sessionId, turnId: first.turn!.id });
  await orchestrator.putSummary({ sessionId, text: "A payment failed.", throughTurnId: second.turn!.id });
  return sessionId;
}

test("an export goes into another stack whole, and a second import changes nothing in either", async () => {
  const customerId = uniqueId();
  const sessionId = await richSession(customerId);
  const file = join(await temporaryFolder(), "out.jsonl");
  const { stdout } = await cli(source, [
    "export",
    "--customer",
    customerId,
    "--session",
    sessionId,
    "--file",
    file,
    "--json",
  ]);
  expect(JSON.parse(stdout)).toEqual({ sessions: 1, turns: 4 });
  expect((await stat(file)).mode & 0o777).toBe(0o600);
  const { items } = await source.privacy.exportCustomer({ customerId });
  expect(await readFile(file, "utf8")).toBe(exportFile([...items]));

  expect(await cli(target, ["import", file])).toMatchObject({ code: 0, stderr: "" });
  expect(await turnsIn(target, sessionId)).toEqual(await turnsIn(source, sessionId));
  expect(await target.orchestrator.context({ sessionId })).toMatchObject({
    session: { customerId, tier: "PREMIUM", pageContext: '{"page":7}', status: "BOT" },
    summary: { text: "A payment failed.", turnCount: 2 },
  });

  for (const stack of [source, target]) {
    const before = await stack.privacy.exportSession({ sessionId });
    // The redaction's sweep counts one more edit, whenever it runs.
    before.items[0].session.edits = expect.any(Number);
    expect((await cli(stack, ["import", file])).stdout).toContain(
      "0 turns added, 4 already stored, 0 problems",
    );
    expect(await stack.privacy.exportSession({ sessionId })).toEqual(before);
  }
});

test("an export's notes come back with their authors and times, and a redacted one stays redacted", async () => {
  const sessionId = await richSession();
  for (const noteId of ["n1", "n2", "n3"])
    await source.agent.addNote({ sessionId, noteId, text: `Text ${noteId}` });
  const before = await exported(sessionId);
  await source.privacy.redactNote({ sessionId, noteId: "n2" });
  const after = await exported(sessionId);

  expect(await cli(withoutPrivacy(target), ["import", before])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("Left out 3 private notes. Importing notes takes the privacy grant."),
  });
  for (const file of [before, after, before]) {
    expect(await cli(target, ["import", file])).toMatchObject({ code: 0, stderr: "" });
  }
  const notes = await target.supervisor.notes({ sessionId });
  expect(notes.map(({ text }) => text)).toEqual(["Text n1", null, "Text n3"]);
  expect(notes).toEqual(await source.supervisor.notes({ sessionId }));
});

test("--format chat writes what was said and its votes, a session a line, and import reads it back", async () => {
  const toolCalls = [{ id: "c", name: "stock", arguments: "{}" }];
  const turns = [
    { content: "Pluto?" },
    { role: "ASSISTANT", content: "Refused", withheld: true, toolCalls },
    { role: "TOOL", toolCallId: "c", content: "Down", isError: true },
    { role: "ASSISTANT", content: "Set aside", superseded: true },
    { role: "ASSISTANT", content: "No idea.", responseId: "bad" },
    { role: "AGENT", content: "In stock.", author: "Aiko" },
  ];
  const sessionId = await newSession(source.orchestrator, { customerId: "voter", turns });
  await source.orchestrator.annotateTurn({
    sessionId,
    responseId: "bad",
    annotations: JSON.stringify({ vote: "down" }),
  });
  const asChat = async (stack) =>
    (await cli(stack, ["export", "--session", sessionId, "--format", "chat"])).stdout;

  const text = await asChat(source);
  expect(parseLines(text)).toEqual([
    {
      format: "manga-memory-chat",
      version: 1,
      id: sessionId,
      customerId: "voter",
      messages: [
        { role: "user", content: "Pluto?" },
        {
          role: "assistant",
          content: null,
          tool_calls: [{ id: "c", type: "function", function: { name: "stock", arguments: "{}" } }],
        },
        { role: "tool", content: "Down", tool_call_id: "c", is_error: true },
        { role: "assistant", content: "No idea.", vote: "down" },
        { role: "assistant", content: "In stock.", name: "Aiko", human_agent: true },
      ],
    },
  ]);
  expect(await cli(target, ["import", await fileOf(text)])).toMatchObject({ code: 0, stderr: "" });
  expect(await asChat(target)).toBe(text);
});

test("without the privacy grant, a redacted turn goes in empty, with a note", async () => {
  const sessionId = await richSession();
  const result = await cli(withoutPrivacy(target), ["import", await exported(sessionId)]);
  expect(result).toMatchObject({ code: 0, stderr: expect.stringContaining("not marked as redacted") });
  expect((await turnsIn(target, sessionId))[0]).toMatchObject({ content: null, redacted: false });
});

test("an older export does not bring back, even in a summary, what was redacted since", async () => {
  const sessionId = await newSession(source.orchestrator);
  const [{ turn }] = await appendAll(source.orchestrator, sessionId, [{ content: "4111" }]);
  await source.orchestrator.putSummary({ sessionId, text: "Card 4111", throughTurnId: turn!.id });
  const file = await exported(sessionId);
  await source.privacy.redactTurn({ sessionId, turnId: turn!.id });

  expect(await cli(source, ["import", file])).toMatchObject({ code: 0 });
  const [{ turns, summaries }] = (await source.privacy.exportSession({ sessionId })).items;
  expect([...turns.map(({ content }) => content), ...summaries.map(({ text }) => text)].join()).not.toContain(
    "4111",
  );
});

/** Cuts an export into pages of one turn. `later` answers for each page after the first. */
const inPages = (sessionId: string, later?: Answer): Record<string, Answer> => ({
  async exportSession(forward, { nextToken }) {
    if (nextToken && later) return later(forward, {});
    const [item] = (await source.privacy.exportSession({ sessionId })).items;
    const page = Number(nextToken);
    const items = [{ ...item, turns: [item.turns[page]] }];
    return { data: { exportSession: { items, nextToken: item.turns[page + 1] ? String(page + 1) : null } } };
  },
});

test("a session that spans pages takes several lines, and imports as one", async () => {
  const sessionId = await newSession(source.orchestrator, { turns: numberedTurns(3) });
  const { stdout } = await cli(await inFrontOf(source, inPages(sessionId)), [
    "export",
    "--session",
    sessionId,
  ]);
  expect(parseLines(stdout)).toMatchObject([
    { part: 0, continued: true },
    { part: 1, continued: true },
    { part: 2, continued: false },
    { end: { lines: 3 } },
  ]);
  await cli(target, ["import", await fileOf(stdout)]);
  expect(await turnsIn(target, sessionId)).toEqual(await turnsIn(source, sessionId));
});

test.each(["fails", "is interrupted"])(
  "an export that %s leaves the earlier file, and no other",
  async (how) => {
    const sessionId = await newSession(source.orchestrator, { turns: numberedTurns(2) });
    const folder = await temporaryFolder();
    const file = join(folder, "out.jsonl");
    await writeFile(file, "earlier");
    const later = how === "fails" ? refusal("Unavailable") : () => running.stop("SIGINT");
    const { outputs } = await inFrontOf(source, inPages(sessionId, later));
    const running = spawnCli([
      "export",
      "--session",
      sessionId,
      "--file",
      file,
      "--outputs",
      await outputsFileOf(outputs),
    ]);

    expect(await running.exited).toMatchObject(how === "fails" ? { code: 1 } : { signal: "SIGINT" });
    expect(await readdir(folder)).toEqual(["out.jsonl"]);
    expect(await readFile(file, "utf8")).toBe("earlier");
  },
);

test("says what it could not find or write", async () => {
  const folder = await temporaryFolder();
  const nobody = ["export", "--customer", "nobody"];
  expect(await cli(source, nobody)).toMatchObject({
    code: 0,
    stdout: exportFile([]),
    stderr: expect.stringContaining("Nothing is stored"),
  });
  for (const [args, cause] of [
    [["export", "--session", "none"], "session none: SessionNotFound"],
    [[...nobody, "--file", folder], "is a folder"],
    [[...nobody, "--file", join(folder, "no/file")], "no/file (ENOENT)"],
  ] as [string[], string][]) {
    expect(await cli(source, args)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining(cause),
    });
  }
});
