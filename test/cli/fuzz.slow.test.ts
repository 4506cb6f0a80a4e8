import { writeFile } from "node:fs/promises";
import fc from "fast-check";
import { expect, test } from "vitest";
import { exportFile } from "../../model/export-file.js";
import { chat, fileOf, jsonl, readPath } from "./support.js";

const SECRET = "s3cret";
const records = [chat("a", [SECRET, `"${SECRET}"\né`], "c"), chat("b", [SECRET])];
const turn = { id: "1", responseId: "r", role: "USER", content: SECRET, createdAt: "2025-01-31T09:00:00Z" };
const exported = {
  session: { sessionId: "a", tier: "GUEST" },
  turns: [turn],
  summaries: [],
  replacedAnswers: [],
};
const samples = [
  jsonl(records),
  JSON.stringify(records, null, 1),
  `id,role,content,timestamp,tool_calls\na,user,"${SECRET},\n""x""",1700000000,[]\nb,ai,${SECRET},2025-01-31 09:00Z,\n`,
  exportFile([exported, { ...exported, turns: [] }] as never),
];

const edit = fc.record({
  at: fc.nat(1000),
  cut: fc.oneof(fc.nat(3), fc.nat(200)),
  put: fc.oneof(
    fc.constantFrom(...'"\\{}[],;:\r\n\0 9', "", "null", "1e999").map((text) => Buffer.from(text)),
    fc.uint8Array({ maxLength: 3 }),
  ),
});

const damaged = fc
  .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 }))
  .map(([sample, edits]) =>
    edits.reduce((bytes, { at, cut, put }) => {
      const from = at % (bytes.length + 1);
      return Buffer.concat([bytes.subarray(0, from), put, bytes.subarray(from + cut)]);
    }, Buffer.from(sample)),
  );

/** Valid JSON, with any value in place of one field's. */
const mistyped = fc
  .tuple(
    fc.constantFrom<object>(records[0], JSON.parse(samples[3].split("\n")[0])),
    fc.nat(20),
    fc.jsonValue(),
  )
  .map(([record, target, value]) => {
    let field = 0;
    return JSON.stringify(record, (_key, own) => (field++ === target ? value : own));
  });

test("a damaged file is read or refused in our own words, and never quoted", async () => {
  const path = await fileOf("");
  const outcomes = new Set();
  await fc.assert(
    fc.asyncProperty(fc.oneof(damaged, mistyped), async (content) => {
      await writeFile(path, content);
      const messages = await readPath(path).then(
        ({ problems }) => {
          outcomes.add(problems.length > 0 ? "reported" : "read");
          return problems;
        },
        (error) => {
          outcomes.add("refused");
          expect([error.constructor, error.code]).toEqual([Error, undefined]);
          return [error.message];
        },
      );
      for (const message of messages) {
        expect(message).toMatch(/^[ -~]{15,400}[.?]$/);
        expect(message).not.toMatch(new RegExp(`${SECRET}|undefined|\\[object`));
      }
    }),
    { seed: 5, numRuns: 1500 },
  );
  expect(outcomes).toEqual(new Set(["read", "reported", "refused"]));
});

test("any text comes out of each format as it went in", async () => {
  const path = await fileOf("");
  const unit = fc.oneof(fc.constantFrom(...'"",;\r\n\\{]\t '), fc.string({ unit: "grapheme", maxLength: 2 }));
  await fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit }), { minLength: 1, maxLength: 4 }), async (texts) => {
      const rows = texts.map((text) => `a,user,"${text.replaceAll('"', '""')}"\r\n`);
      const record = chat("a", texts);
      for (const content of [
        jsonl([record]),
        JSON.stringify([record]),
        `id,role,content\r\n${rows.join("")}`,
      ]) {
        await writeFile(path, content);
        const { conversations } = await readPath(path);
        expect(conversations[0].turns.map((each) => each.content)).toEqual(texts);
      }
    }),
    { seed: 5, numRuns: 200 },
  );
});
