import { createServer } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  appendAll,
  contentsOf,
  listen,
  newSession,
  numberedTurns,
  runCli,
  spawnCli,
  temporaryFolder,
  uniqueId,
  useStack,
} from "../support/index.js";
import { asTerminal, cli, fileOf, outputsFileOf, parseLines, withoutPrivacy } from "./support.js";

const memory = useStack({ environment: { SETTLE_SECONDS: "1" } });
const failure = (cause: string) => ({ code: 1, stdout: "", stderr: expect.stringContaining(cause) });

describe("context", () => {
  test("prints the prompt in each API's format", async () => {
    const turns = [
      { role: "USER", content: "Volume 3?\u202e" },
      { role: "ASSISTANT", toolCalls: [{ id: "t", name: "stock", arguments: "{}" }] },
      { role: "TOOL", toolCallId: "t", content: "2 left" },
    ];
    const sessionId = await newSession(memory.orchestrator, { turns });
    const lastItems = {
      converse: {
        role: "user",
        content: [{ toolResult: { toolUseId: "t", content: [{ text: "2 left" }] } }],
      },
      openai: { role: "tool", tool_call_id: "t", content: "2 left" },
      anthropic: { role: "user", content: [{ type: "tool_result", tool_use_id: "t", content: "2 left" }] },
      responses: { type: "function_call_output", call_id: "t", output: "2 left" },
      "ai-sdk": { role: "tool", content: [{ toolCallId: "t", output: { value: "2 left" } }] },
      "openai-agents": { type: "function_call_result", callId: "t" },
      langchain: { type: "tool", data: { tool_call_id: "t", content: "2 left" } },
    };
    for (const [format, last] of Object.entries(lastItems)) {
      const { stdout } = await cli(memory, ["context", sessionId, "--format", format]);
      expect(stdout).toContain("Volume 3?\\u202e");
      expect(Object.values(JSON.parse(stdout)), format).toMatchObject([[{}, {}, last]]);
    }
  });

  test("prints a stable window's prompt on one line", async () => {
    // A stable session of this length has no summary yet. A sliding window would give ten turns.
    const turns = numberedTurns(11).map((turn) => ({ ...turn, stableWindow: {} }));
    const sessionId = await newSession(memory.orchestrator, { turns });
    await memory.stack.idle();
    const { stdout } = await cli(memory, [
      "context",
      sessionId,
      "--format=openai",
      "--window=stable",
      "--json",
    ]);
    expect(parseLines(stdout)[0].messages).toHaveLength(11);
  });

  test("prints a session's window, or that of a customer's latest session", async () => {
    const customerId = uniqueId();
    const toolCalls = [{ id: "t", name: "stock", arguments: "{}" }];
    const turns = [
      ...numberedTurns(2),
      { role: "ASSISTANT", author: "shop", content: "one\ntwo", toolCalls },
    ];
    const sessionId = await newSession(memory.orchestrator, { customerId, pageContext: '{"page":1}', turns });

    const { stdout } = await cli(memory, ["context", sessionId, "--max-turns", "1"]);
    expect(stdout).toMatch(
      /\n {2}\{"page":1\}\n\S+ ASSISTANT \(shop\)\n {2}one\n {2}two\n {2}stock\(\{\}\)\n\n1 of 3 turns shown, 2 omitted/,
    );
    const resumed = await cli(memory, ["context", "--customer", customerId, "--json"]);
    expect(JSON.parse(resumed.stdout)).toMatchObject({
      session: { sessionId, pageContext: { page: 1 } },
      turns,
    });
    expect(await cli(memory, ["context", sessionId, "--customer", "other"])).toMatchObject(
      failure("SessionIdConflict"),
    );
  });
});

test("tail prints the last turns, and then each new one once", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(3) });
  const args = ["tail", sessionId, "--outputs", await outputsFileOf(memory.outputs)];
  const [asJson, asText] = [spawnCli([...args, "--json", "-n", "1"]), spawnCli(args)];
  onTestFinished(() => [asJson, asText].forEach(({ child }) => child.kill()));
  const bothPrinted = (text: string) => Promise.all([asJson.printed(text), asText.printed(text)]);

  await bothPrinted("turn 3");
  await appendAll(memory.orchestrator, sessionId, [...numberedTurns(2, 3), { content: "\u009b2Jend" }]);
  await bothPrinted("\\u009b2Jend");
  expect(contentsOf(parseLines((await asJson.stop()).stdout))).toEqual(["turn 3", "turn 4", "\u009b2Jend"]);
  expect(asText.output.stdout.match(/turn \d/g)).toEqual(["turn 1", "turn 2", "turn 3", "turn 4"]);

  asText.child.stdout.destroy();
  await appendAll(memory.orchestrator, sessionId, [{ content: "unread" }]);
  expect(await asText.exited).toMatchObject({ code: 0, stderr: "" });
});

test("tail and context show the state and each turn's marks, and tail goes on across a rewind", async () => {
  const { orchestrator } = memory;
  const sessionId = await newSession(orchestrator);
  const [, , , last] = await appendAll(orchestrator, sessionId, [
    { content: "rude", blocked: true },
    { role: "ASSISTANT", toolCalls: [{ id: "t", name: "refund", arguments: "{}" }], superseded: true },
    { role: "ASSISTANT", responseId: "r", content: "Hel", partial: true, native: '{"text":"thoughts"}' },
    { responseId: "m", content: "typo" },
  ]);
  await orchestrator.updateSession({ sessionId, state: '{"cart":7}' });
  await orchestrator.annotateTurn({ sessionId, responseId: "r", annotations: '{"rating":-1}' });
  const tail = spawnCli(["tail", sessionId, "--outputs", await outputsFileOf(memory.outputs)]);
  onTestFinished(() => void tail.child.kill());
  const [context] = await Promise.all([cli(memory, ["context", sessionId]), tail.printed("typo")]);
  await orchestrator.rewindSession({ sessionId, fromTurnId: last.turn!.id });
  await appendAll(orchestrator, sessionId, [{ responseId: "m", content: "edited" }]);
  await tail.printed("edited");

  for (const text of [context.stdout, tail.output.stdout]) {
    expect(text).toContain('State\n  {"cart":7}\n');
    expect(text).toContain('ASSISTANT (cut off) annotated {"rating":-1}\n  Hel\n');
    expect(text).not.toContain("thoughts");
  }
  expect(context.stdout).not.toMatch(/rude|refund/);
  expect(tail.output.stdout).toMatch(/USER \(blocked by[^]*ASSISTANT \(really ran/);
  expect(tail.output.stdout).toMatch(`Rewound: the turn of ${last.turn!.createdAt} and`);
  expect(tail.output.stdout).toMatch(/typo\n.*Rewound.*\n\S+ USER\n {2}edited\n$/);
});

describe("erase", () => {
  const isStored = (sessionId: string) =>
    memory.orchestrator.session({ sessionId }).then(
      () => true,
      () => false,
    );

  test("erases only after a yes at a terminal", async () => {
    const sessionId = await newSession(memory.orchestrator);
    const args = ["erase", "--session", sessionId];
    const env = asTerminal("stdin");
    expect(await cli(memory, args, { input: "y\n" })).toMatchObject(failure("Pass --yes"));
    for (const input of ["", "\n", "yes please, not\n"]) {
      expect(await cli(memory, args, { env, input })).toMatchObject(failure("Nothing was erased"));
    }
    expect(await cli(withoutPrivacy(memory), [...args, "--yes"])).toMatchObject(failure("Unauthorized"));
    expect(await isStored(sessionId)).toBe(true);

    expect(await cli(memory, args, { env, input: "Y\n" })).toMatchObject({
      code: 0,
      stderr: expect.stringContaining(`Erase session ${sessionId}`),
    });
    expect(await isStored(sessionId)).toBe(false);
  });

  test("can wait until a customer's erasure is complete", async () => {
    const customerId = uniqueId();
    const sessionId = await newSession(memory.orchestrator, { customerId });
    const { stdout } = await cli(memory, ["erase", "--customer", customerId, "--yes", "--wait", "--json"]);
    expect(JSON.parse(stdout)).toMatchObject({ status: "COMPLETE", sessionsErased: 1 });
    expect(await isStored(sessionId)).toBe(false);
  });
});

test.each([
  ["Say what to erase", ["erase", "--yes"]],
  ["cannot be used with", ["erase", "--yes", "--customer", "a", "--session", "b"]],
  ["Give this flag once", ["erase", "--yes", "--customer", "a", "--customer", "b"]],
  ["It is empty", ["erase", "--yes", "--customer", ""]],
  ["Say what to export", ["export"]],
  ["Give a session's id", ["context"]],
  ["has no live session", ["context", "--customer", "nobody"]],
  ["converse, openai", ["context", "a", "--format", "gemini"]],
  ["from 1 to 100", ["context", "a", "--max-turns", "0"]],
  ["SessionNotFound", ["tail", "none"]],
  ["does not exist", ["import", "no-such-file"]],
])("refuses bad arguments: %s", async (cause, args) => {
  expect(await cli(memory, args)).toMatchObject(failure(cause));
});

test("says when there is no local stack, and when it is not running", async () => {
  expect(await runCli(["context", "a"], { cwd: await temporaryFolder() })).toMatchObject(
    failure("No local stack is running"),
  );
  const closed = await listen(createServer());
  await closed.stop();
  const outputs = { ...memory.outputs, graphqlUrl: `${closed.endpoint}/graphql` };
  expect(await cli({ outputs }, ["tail", "a"])).toMatchObject(failure("The stack is not running"));
});

test("no control character reaches the terminal raw, and JSON keeps its value", async () => {
  const hostile = "a\u001b[2J\u0007\r\u007f\u009b\u202e\u2066b";
  const sessionId = await newSession(memory.orchestrator, {
    sessionId: uniqueId("\u202e"),
    pageContext: JSON.stringify({ hostile }),
  });
  await appendAll(memory.orchestrator, sessionId, [
    { content: hostile, author: "\u202e", toolCalls: [{ id: "t", name: hostile, arguments: hostile }] },
  ]);
  const results = await Promise.all([
    cli(memory, ["context", sessionId, "--json"]),
    cli(memory, ["export", "--session", sessionId]),
    cli(memory, ["context", sessionId]),
    cli(memory, ["export", "--session", hostile]),
    cli(memory, ["erase", "--session", hostile], { env: asTerminal("stdin") }),
    cli(memory, ["import", hostile]),
    cli(memory, ["import", await fileOf("[]"), "--encoding", hostile]),
    cli(memory, ["context", `--${hostile}`]),
  ]);
  for (const { stdout, stderr } of results) {
    expect(stdout + stderr).toContain("\\u202e");
    expect(stdout + stderr).toMatch(/^[ -~\n]+$/);
  }
  for (const { stdout } of results.slice(0, 2)) expect(parseLines(stdout)[0].turns[0].content).toBe(hostile);
});

test("a closed pipe ends a command quietly", async () => {
  const sessionId = await newSession(memory.orchestrator, { turns: numberedTurns(1) });
  const { child, exited } = spawnCli([
    "export",
    "--session",
    sessionId,
    "--outputs",
    await outputsFileOf(memory.outputs),
  ]);
  child.stdout.destroy();
  expect(await exited).toMatchObject({ code: 0, stderr: "" });
});
