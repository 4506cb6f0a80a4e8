import { expect, test } from "vitest";
import { exportLines } from "../../model/export-file.js";
import { cli, fileOf, parseLines, read } from "../cli/support.js";
import { allTurns, useStack } from "../support/index.js";
import { clientOf, objectsOf, photo, send, sessionWith, sha256 } from "./support.js";

const stack = useStack();

test("an export holds each file once, is the same from the console, and imports again", async () => {
  const { sessionId, file } = await sessionWith(stack, photo(3_000_000, "../表紙 <b>.png"));
  const invoice = { ...photo(), mediaType: "application/pdf" };
  await send(clientOf(stack), sessionId, "m2", [file, invoice, invoice], { content: "Both" });
  const { stdout } = await cli(stack, ["export", "--session", sessionId]);
  const lines = parseLines(stdout);
  expect(lines.map(({ version, file }) => `${version} ${file?.part ?? ""}`)).toEqual([
    "2 0",
    "2 1",
    "2 0",
    "2 ",
    "2 ",
  ]);

  const { items } = await stack.supervisor.exportSession({ sessionId });
  const base64 = Object.fromEntries(
    [file, invoice].map(({ bytes }) => [sha256(bytes), bytes.toString("base64")]),
  );
  expect(sha256(exportLines([...items], base64).join(""))).toBe(sha256(stdout));

  const copy = `${sessionId}-copy`;
  const imported = await cli(stack, ["import", await fileOf(stdout.replaceAll(sessionId, copy))]);
  expect(imported).toMatchObject({ code: 0, stderr: "" });
  const attachmentsIn = async (id: string) =>
    (await allTurns(stack.orchestrator, id)).map((turn) => turn.attachments);
  expect(await attachmentsIn(copy)).toEqual(await attachmentsIn(sessionId));
  expect(objectsOf(stack, copy)).toHaveLength(3);
  const files = [{ responseId: "m2", id: sha256(file.bytes) }];
  expect(sha256((await clientOf(stack).downloadFiles({ sessionId: copy, files }))[0]!)).toBe(files[0].id);

  const damaged = await read(stdout.split("\n").toSpliced(1, 1).join("\n"));
  expect(damaged.conversations).toEqual([]);
  expect(damaged.problems[0]).toContain("Message 1: the lines of one of its files are missing or damaged");
});

test("the export of an expired session says that its files are missing, and can be read", async () => {
  const { sessionId } = await sessionWith(stack);
  await stack.table.set(sessionId, "META", "ttl", Math.floor(Date.now() / 1000) - 5);
  const { code, stdout, stderr } = await cli(stack, ["export", "--session", sessionId]);
  expect([code, stderr]).toEqual([0, expect.stringContaining("lacks 1 file")]);
  expect(await read(stdout)).toMatchObject({
    problems: [],
    conversations: [{ turns: [{ attachments: [{ name: "photo.png", notKept: "MISSING" }] }] }],
  });
});
