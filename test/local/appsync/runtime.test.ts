import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { createRuntime } from "../../../local/appsync/runtime/runtime.js";
import { projectPath } from "../../support/paths.js";

const runtime = createRuntime({ console: () => undefined, resolved: () => undefined });

function compile(body: string, prelude = "") {
  const code = `import { util } from "@aws-appsync/utils"; ${prelude}
    export function request(ctx) { ${body} }
    export const response = () => null;`;
  const bundle = runtime.compile("Test", code);
  return (ctx = {}) => runtime.call(bundle, "request", runtime.adopt(ctx), {} as never).value;
}
const evaluate = (expression: string, ctx?: object) => compile(`return ${expression};`)(ctx);

test("both sides of ?? are evaluated", () => {
  expect(evaluate("[(ctx.none) ?? null ?? 0 ?? ctx.list.pop(), ctx.list]", { list: [1, 2] })).toEqual([
    0,
    [1],
  ]);
  expect(compile("for (const n of ctx.none ?? [7]) return n;")()).toBe(7);
});

test("an undefined member leaves a handler as a null", () => {
  expect(evaluate("{ input: { token: ctx.none } }")).toStrictEqual({ input: { token: null } });
});

test("numbers can be ordered, and strings cannot", () => {
  expect(evaluate("[(1 + 1) > 1, ctx.none ?? 2 <= 1, 1 < 2 === 2 >= 2]")).toEqual([true, false, true]);
  expect(() => evaluate('"b" > "a"')).toThrow("Ordering strings");
});

describe("built-ins", () => {
  test.each([
    "Date.now()",
    "Map",
    "Set",
    "RegExp('a')",
    "String(1)",
    "parseInt('1')",
    "parseFloat('1')",
    "Promise",
    "globalThis",
    "eval('1')",
    "Function('')",
    "Array.isArray([])",
    "Array.from('a')",
    "Math.abs(1)",
    "Number.isInteger(1)",
    "Object.fromEntries([])",
    "'a'.includes('a')",
    "'a'.substring(0)",
    "'a'.padStart(2)",
    "'a'.repeat(2)",
    "'a'.charCodeAt(0)",
    "'a.b'.split('.')",
    "(1).toFixed(1)",
    "[1].at(0)",
    "[2, 1].sort((a, b) => a - b)",
    "request.call(null)",
    "util.autoKsuid()",
    "util.time.nowFormatted('y')",
    "util.matches('a', null)",
    "ctx.list.at(0)",
    "Object.keys(ctx).at(0)",
    "'a'.split('').at(0)",
    "JSON.parse('[1]').at(0)",
    "util.dynamodb.toList([1]).L.at(0)",
  ])("%s throws", (expression) => {
    expect(() => evaluate(expression, { list: [1] })).toThrow("not supported");
  });

  test("Number cannot be called, and strings cannot become code", () => {
    expect(() => evaluate("Number('1')")).toThrow("not a function");
    expect(() => evaluate("request.constructor('return 1')()")).toThrow("Code generation");
  });

  test.each([
    ["JSON.parse('{')", ""],
    ["['a#b'.split('#'), 'ab'.split('')].flat()", ["a", "b", "a", "b"]],
    ["'a.b'.replace('.', '-')", "-.b"],
    ["'a1b22'.replaceAll('[0-9]+', '#')", "a#b#"],
    ["[...['b', 'a'].sort(), `${+'7'}`]", ["a", "b", "7"]],
    ["util.matches('b', 'abc')", false],
    ["util.matches('a|b', 'ab')", false],
    ["util.matches('(?s)a.b', 'a\\nb')", true],
    [
      "['漫😀', 'a\\n', '\\ud800'].map((text) => util.matches('[^\\\\p{Cc}\\\\p{Cs}]+', text))",
      [true, false, false],
    ],
    ["[util.base64Encode('漫画'), util.base64Decode('5ryr55S7')]", ["5ryr55S7", "漫画"]],
    ["util.time.parseISO8601ToEpochMilliSeconds('1970-01-01T09:00:01.5+09:00')", 1500],
    ["util.time.parseISO8601ToEpochMilliSeconds('1970-01-01T00:00-00:01:01')", 61_000],
    ["util.time.epochMilliSecondsToISO8601(1500)", "1970-01-01T00:00:01.500Z"],
    ["util.autoUlid()", expect.stringMatching(/^0[0-9A-HJKMNP-TV-Z]{25}$/)],
  ])("%s", (expression, expected) => {
    expect(evaluate(expression)).toEqual(expected);
  });
});

test("no state outlives a call", () => {
  const call = compile("seen.push(1); return seen.length;", "const seen = [];");
  expect([call(), call()]).toEqual([1, 1]);
  for (const leak of ["leaked = 1", "Math.leaked = 1", "util.leaked = 1", "JSON = 1"]) {
    expect(() => evaluate(leak), leak).toThrow();
  }
});

test.each(["of", "in"])("a for-%s loop runs 1,000 times at most", (keyword) => {
  const count = compile(`let n = 0; for (const each ${keyword} ctx.list) n += 1; return n;`);
  expect(count({ list: Array(1000).fill(0) })).toBe(1000);
  expect(() => count({ list: Array(1001).fill(0) })).toThrow("1000 times");
});

test.each([
  "try {} catch {}",
  "throw 1;",
  "while (ctx) {}",
  "for (;;) {}",
  "for (const a of []) continue;",
  "a: {}",
  "ctx.n++;",
  "~1;",
  "'a' in ctx;",
  "ctx instanceof ctx;",
  "/a/;",
  "class A {}",
  "this;",
  "new Map();",
  "async () => 1;",
  "function* g() {}",
])("%s does not compile", (statement) => {
  expect(() => compile(statement)).toThrow("is not valid APPSYNC_JS (line 2)");
});

const recordings = projectPath("../shared/data/appsync-util-results.json");

describe.skipIf(!existsSync(recordings))("results recorded on AWS (skipped without the recordings)", () => {
  const recorded = (): { call: string; args: unknown[]; returns: unknown }[] =>
    JSON.parse(readFileSync(recordings, "utf8"));

  test("util.dynamodb gives the same", () => {
    const offered = recorded().filter(({ call }) => call.startsWith("util.dynamodb."));
    expect(offered).toHaveLength(14);
    for (const { call, args, returns } of offered)
      expect(evaluate(`${call}(...ctx.args)`, { args }), call).toEqual(returns);
  });

  test("util.transform and the dynamodb module are not offered, and throw", () => {
    const others = recorded().filter(({ call }) => !call.startsWith("util.dynamodb."));
    expect(others).toHaveLength(5);
    for (const { call, args } of others) {
      const prelude = call.startsWith("ddb.") ? 'import * as ddb from "@aws-appsync/utils/dynamodb";' : "";
      expect(() => compile(`return ${call}(...ctx.args);`, prelude)({ args }), call).toThrow("supported");
    }
  });
});
