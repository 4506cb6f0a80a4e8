import { expect, test } from "vitest";
import { differenceBetween } from "../../cli/check/resolvers/compare.js";

const between = (here, there) =>
  differenceBetween({ result: here, stash: {} }, { evaluationResult: JSON.stringify(there) });

test.each([
  ["a clock a minute out", { at: 1_800_000_000_000 }, { at: 1_800_000_060_000 }],
  ["another random tail", "1800000000000-00001-0a1b2c3d", "1800000000004-00001-ffffffff"],
  ["another key of the list", { listed: "S2" }, { listed: "S3" }],
  ["a null for an absent member", { a: 1 }, { b: null, a: 1 }],
])("two evaluations agree despite %s", (_, here, there) => {
  expect(between(here, there)).toBeUndefined();
});

test.each([
  ["an hour", { ttl: 1_800_000_000 }, { ttl: 1_800_003_600 }, "result.ttl is 1800003600"],
  ["seconds for milliseconds", 1_800_000_000_000, 1_800_000_000, "result is"],
  ["a count", "1800000000000-00001-0a1b2c3d", "1800000000000-00002-0a1b2c3d", "00002"],
  ["a key without its number", "S2", "Snull", "Snull"],
  ["a number as text", [1], ["1"], 'result.0 is "1"'],
  ["a list for an object", {}, [], "result is []"],
  ["a member more", {}, { a: 0 }, "result.a is 0"],
])("two evaluations differ by %s", (_, here, there, words) => {
  expect(between(here, there)).toContain(words);
});

test("the stash and errors count too", () => {
  expect(differenceBetween({ result: null, stash: { a: 1 } }, { stash: "{}" })).toContain("stash.a");
  const refused = { error: { message: "No such session." } };
  expect(differenceBetween(refused, { error: { message: "No such session." } })).toBeUndefined();
  expect(differenceBetween(refused, { error: { message: "TypeError" } })).toContain("TypeError");
  expect(differenceBetween(refused, { evaluationResult: "1" })).toContain("succeeds on AppSync");
});
