import { expect, test } from "vitest";
import { inFrontOf, refusal } from "../cli/front.js";
import { asTerminal, cli, fileOf, parseLines } from "../cli/support.js";
import { allTurns, appendAll, uniqueId, useStack } from "../support/index.js";
import { answered, rowOf, seed, seededItems } from "./support.js";

const source = useStack();
const target = useStack();

const HOUR = 3_600_000;
const iso = (time: number) => new Date(time).toISOString();

/** Sessions that started a millisecond apart, so many hours ago. Gives their ids, newest first. */
async function startedAgo(hours: number, count: number) {
  const [name, start] = [uniqueId(), Date.now() - hours * HOUR];
  const ids = Array.from({ length: count }, (_, index) => `${name}-${index}`);
  const ttl = Math.floor((Date.now() + HOUR) / 1000);
  await seed(
    source,
    ids.flatMap((id, index) => seededItems(id, start - index, ttl)),
  );
  return ids;
}

const idsIn = (stdout: string) => parseLines(stdout).flatMap(({ session }) => session?.sessionId ?? []);

test("--since writes each session of the period once, newest first, and shows its progress", async () => {
  const [, wanted] = await Promise.all([startedAgo(0.5, 1), startedAgo(1.5, 105), startedAgo(2.5, 1)]);
  const args = ["export", "--since", "2h", "--until", iso(Date.now() - HOUR)];
  const { code, stdout, stderr } = await cli(source, args, { env: asTerminal("stderr") });
  expect(code).toBe(0);
  expect(idsIn(stdout)).toEqual(wanted);
  expect(parseLines(stdout).at(-1).end).toEqual({ lines: 105 });
  expect(stderr).toContain("50 sessions and 50 turns");
});

test("a session that is erased after it was listed is left out, and any other failure ends the export", async () => {
  const [first, second, third] = await startedAgo(5.5, 3);
  const exportWith = async (errorType: string) => {
    const exportSession = (forward, { sessionId }) =>
      sessionId === second ? refusal(errorType)() : forward();
    return cli(await inFrontOf(source, { exportSession }), ["export", "--since", "6h", "--until", "5h"]);
  };
  const erased = await exportWith("SessionNotFound");
  expect([erased.code, idsIn(erased.stdout)]).toEqual([0, [first, third]]);

  const refused = await exportWith("Unauthorized");
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/^error: .*\n$/) });
  expect(refused.stdout).not.toContain('"end"');
});

test("a session that is erased between its pages is left out whole, and the others import", async () => {
  const [first, second, third] = await startedAgo(7.5, 3);
  const exportSession = async (forward, { sessionId, nextToken }) => {
    if (nextToken) return refusal("SessionNotFound")();
    const page = await forward();
    if (sessionId === second) page.data.exportSession.nextToken = "more";
    return page;
  };
  const front = await inFrontOf(source, { exportSession });
  const { code, stdout } = await cli(front, ["export", "--since", "8h", "--until", "7h"]);
  expect([code, idsIn(stdout)]).toEqual([0, [first, third]]);
  expect(await cli(target, ["import", await fileOf(stdout)])).toMatchObject({ code: 0 });
  expect(await allTurns(target.orchestrator, third)).toHaveLength(1);
});

test.each([
  [["--since", "2"], "such as 90m"],
  [["--since", "2025-01-31T09:00:00"], "with its zone"],
  [["--since", "2025-02-30T09:00:00Z"], "with its zone"],
  [["--since", "2999-01-31T09:00:00Z"], "past time"],
  [["--since", "1h", "--until", "2h"], "since must not be after until"],
  [["--since", "1h", "--session", "s"], "cannot be used with"],
  [["--since", "2h", "--since", "1h"], "Give this flag once"],
  [["--until", "1h"], "--since 2h"],
])("export %j is refused", async (args, cause) => {
  expect(await cli(source, ["export", ...args])).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

async function regenerated(answer = "No idea.") {
  const session = await answered(source, { answer });
  await session.annotate({ vote: "down" });
  await session.regenerate("In stock.");
  await session.annotate({ vote: "up" });
  return session;
}

const exported = async (stack: typeof source, sessionId: string, format: string) =>
  (await cli(stack, ["export", "--session", sessionId, "--format", format])).stdout;

test.each(["chat", "full"])(
  "a replaced answer reaches evaluation tools, and comes back from a %s export for people alone",
  async (format) => {
    const { sessionId } = await regenerated();
    const chat = await exported(source, sessionId, "chat");
    expect(parseLines(chat)).toMatchObject([
      {
        messages: [{ content: "Pluto?" }, { content: "In stock.", vote: "up" }],
        replaced_answers: [{ position: 1, role: "assistant", content: "No idea.", vote: "down" }],
      },
    ]);

    const file = await fileOf(await exported(source, sessionId, format));
    for (const turnsAdded of [3, 0]) {
      const { stdout } = await cli(target, ["import", file, "--json"]);
      expect(JSON.parse(stdout)).toMatchObject({ turnsAdded, problems: 0 });
    }
    expect(await exported(target, sessionId, "chat")).toBe(chat);
    expect(await rowOf(target, sessionId, { flagged: true })).toBeDefined();
    expect(JSON.stringify(await target.orchestrator.updates({ sessionId }))).not.toContain("No idea.");
    const { turns } = await target.orchestrator.context({ sessionId, consistent: true });
    expect(turns.filter((turn) => !turn.superseded).map((turn) => turn.content)).toEqual([
      "Pluto?",
      "In stock.",
    ]);
  },
);

test("a replaced answer keeps its usage and trace through an import", async () => {
  const { sessionId, annotate, regenerate } = await answered(source);
  const labels = { usage: { model: "m-1", inputTokens: 9, outputTokens: 2 }, traceId: "trace-1" };
  const reply = { responseId: "m:reply:2", role: "ASSISTANT", replyTo: "m", content: "Sorry.", ...labels };
  await appendAll(source.orchestrator, sessionId, [reply]);
  await annotate({ vote: "down" }, reply.responseId);
  await regenerate("In stock.");
  await cli(target, ["import", await fileOf(await exported(source, sessionId, "full"))]);
  expect((await allTurns(target.orchestrator, sessionId))[1]).toMatchObject({ superseded: true, ...labels });
});

test("a redacted answer is in neither format, and an older export does not bring it back", async () => {
  const marker = uniqueId("Marker");
  const { sessionId, reply } = await regenerated(marker);
  const recent = async () => {
    const runs = ["full", "chat"].map((format) =>
      cli(source, ["export", "--since", "5m", "--format", format]),
    );
    return (await Promise.all(runs)).map(({ code, stdout }) => [code, stdout.includes(marker)]);
  };
  expect(await recent()).toEqual([
    [0, true],
    [0, true],
  ]);
  const older = await fileOf(await exported(source, sessionId, "full"));

  await source.privacy.redactTurn({ sessionId, turnId: reply.id });
  expect(await cli(source, ["import", older])).toMatchObject({ code: 0 });
  expect(await recent()).toEqual([
    [0, false],
    [0, false],
  ]);
  expect(await allTurns(source.orchestrator, sessionId)).toHaveLength(2);
});
