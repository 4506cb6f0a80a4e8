import { expect, test } from "vitest";
import { enhancedFilter } from "../../../local/appsync/realtime/filters.js";

const condition = (operator: string, value: unknown, fieldName = "a.b") => ({ fieldName, operator, value });
const filterOf = (...groups: object[][]) =>
  enhancedFilter({ filterGroup: groups.map((filters) => ({ filters })) });

test.each([
  ["eq", "x", "x", "X"],
  ["ne", 1, 2, 1],
  ["lt", 2, 1, 2],
  ["le", 2, 2, null],
  ["gt", "a", "b", "a"],
  ["ge", 2, 2, "3"],
  ["between", [1, 3], 3, 4],
  ["in", [1, 2], 2, 3],
  ["notIn", [1, 2], 3, 2],
  ["contains", "an", "manga", "comic"],
  ["notContains", 1, [2], [1]],
  ["containsAny", [1, 2], [2, 3], [3]],
  ["beginsWith", "ma", "manga", "drama"],
])("%s %j takes %j and not %j", (operator, value, hit, miss) => {
  const filter = filterOf([condition(operator, value)]);
  expect([filter({ a: { b: hit } }), filter({ a: { b: miss } })]).toEqual([true, false]);
});

test("all of a group's filters must hold, in any one group", () => {
  const filter = filterOf([condition("eq", 1, "a"), condition("eq", 1, "b")], [condition("eq", 1, "c")]);
  expect([{ a: 1, b: 1 }, { a: 1 }, { c: 1 }].map(filter)).toEqual([true, false, true]);
});

const one = condition("eq", 1);
test.each<[string, object[][]]>([
  ["no group", []],
  ["11 groups", Array(11).fill([one])],
  ["11 groups, counting the values of in", [[condition("in", [1, 2, 3, 4, 5])], ...Array(6).fill([one])]],
  ["6 fields", [Array(6).fill(one)]],
  ["6 values of in", [[condition("in", Array(6).fill(1))]]],
  ["21 values of containsAny", [[condition("containsAny", Array(21).fill(1))]]],
  ["257 characters", [[condition("eq", "a".repeat(257))]]],
  ["6 levels", [[condition("eq", 1, "a.b.c.d.e.f")]]],
  ["null", [[condition("eq", null)]]],
  ["an unknown operator", [[condition("like", 1)]]],
])("a filter with %s is refused", (_name, groups) => {
  expect(() => filterOf(...groups)).toThrow("Invalid subscription filter");
});
