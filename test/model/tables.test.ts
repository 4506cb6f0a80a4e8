import { expect, test } from "vitest";
import {
  dedupKey,
  generationOf,
  handoffKey,
  isOfKind,
  flagsKey,
  KEY_PREFIXES,
  metaKey,
  noteKey,
  replacedKey,
  summaryKey,
  turnKey,
} from "../../model/keys.js";
import {
  bodyAttributes,
  bodyOf,
  fieldsOf,
  labelsOf,
  redactedBody,
  textOf,
  turnFields,
} from "../../model/turn-fields.js";

const [GENERATION, TURN_ID] = [1767225600000, "1767225600001-00000-0badcafe"];
const KEYS = {
  note: noteKey("s", GENERATION, "n#1"),
  dedup: dedupKey("s", GENERATION, "r#1"),
  flags: flagsKey("s", GENERATION),
  handoff: handoffKey({ session_id: "s", created_at: GENERATION }, { id: "h", requested_at: GENERATION }),
  replaced: replacedKey("s", GENERATION, TURN_ID),
  meta: metaKey("s"),
  summary: summaryKey("s", GENERATION, TURN_ID),
  turn: turnKey("s", GENERATION, TURN_ID),
};

test("the kinds of item are listed in key order, with the summaries straight after META", () => {
  const prefixes = Object.values(KEY_PREFIXES);
  expect(prefixes).toEqual(prefixes.toSorted());
  expect(prefixes[prefixes.indexOf(KEY_PREFIXES.meta) + 1]).toBe(KEY_PREFIXES.summary);
});

test.each(Object.keys(KEY_PREFIXES))("a %s key is of that kind alone", (kind) => {
  expect(Object.keys(KEY_PREFIXES).filter((other) => isOfKind(KEYS[kind], other))).toEqual([kind]);
  if (kind !== "meta") expect(generationOf(KEYS[kind])).toBe(GENERATION);
});

const SAMPLES = {
  text: "secret",
  calls: [{ id: "c1", name: "find", arguments: '{"q":"secret"}' }],
  json: { note: "secret" },
  native: { message: "secret" },
  files: [{ id: "f", mediaType: "image/png", name: "secret.png", size: 1, notKept: null }],
  role: "USER",
  id: "label",
  ids: ["label"],
  flag: true,
  usage: { model: "m", inputTokens: 4, outputTokens: 3, cacheReadTokens: 2, cacheWriteTokens: 1 },
};
const everyField = Object.fromEntries(turnFields().map(({ name, kind }) => [name, SAMPLES[kind]]));

test("every field of a turn is stored and read back", () => {
  expect(fieldsOf({ ...labelsOf(everyField), ...bodyOf(everyField) })).toEqual(everyField);
});

test("every field of the body is measured, and none outlives a redaction", () => {
  const body = bodyOf(everyField);
  expect((textOf(body) + body.native).match(/secret/g)).toHaveLength(bodyAttributes().length);
  expect(JSON.stringify([labelsOf(everyField), redactedBody(body)])).not.toContain("secret");
});
