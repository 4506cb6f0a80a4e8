import { describe, expect, test } from "vitest";
import { resourcesOf } from "../support/template.js";
import { problemsIn } from "./appsync-js.js";

const resolvers = resourcesOf("AWS::AppSync::Resolver");
const functions = resourcesOf("AWS::AppSync::FunctionConfiguration");

test.each([...resolvers, ...functions])("$logicalId is valid APPSYNC_JS", ({ Code, Runtime }) => {
  expect(Runtime.Name).toBe("APPSYNC_JS");
  expect(problemsIn(Code)).toEqual([]);
});

test("no pipeline has more than 10 functions", () => {
  const lengths = resolvers.map(({ PipelineConfig }) => PipelineConfig?.Functions.length ?? 0);

  expect(Math.max(...lengths)).toBeGreaterThan(0);
  expect(Math.max(...lengths)).toBeLessThanOrEqual(10);
});

describe("the check", () => {
  const handler = (body: string) =>
    `import { util } from "@aws-appsync/utils"; export function request(ctx) { ${body} }`;

  test("accepts what the runtime supports", () => {
    const body = `
      const { id, ...rest } = ctx.args;
      for (const item of ctx.items) for (const key in item) ctx.stash[key] = +item[key];
      switch (id) { case "a": break; }
      ctx.items.map(twice).forEach((twice) => util.time.epochMilliSecondsToISO8601(twice));
      return { ...rest, id: \`\${id?.slice(-2) ?? Math.max(1, 2)}\`, keys: Object.keys(rest).sort() };`;

    expect(problemsIn(`${handler(body)} const twice = (n) => n * 2;`)).toEqual([]);
  });

  test.each([
    ["try { ctx.a = 1; } catch {}", "TryStatement"],
    ["throw ctx.error;", "ThrowStatement"],
    ["while (ctx.a) {}", "WhileStatement"],
    ["do {} while (ctx.a);", "DoWhileStatement"],
    ["for (let i = 0; i < 2; i += 1) {}", "ForStatement"],
    ["for (const a of ctx.b) continue;", "ContinueStatement"],
    ["outer: for (const a of ctx.b) break outer;", "LabeledStatement"],
    ["ctx.a++;", "UpdateExpression"],
    ["--ctx.a;", "UpdateExpression"],
    ["return ~ctx.a;", "operator: ~"],
    ["return 'a' in ctx;", "operator: in"],
    ["return ctx.a instanceof ctx.b;", "operator: instanceof"],
    ["return ctx.a.split(/a/);", "literal: /a/"],
    ["class A {}", "ClassDeclaration"],
    ["return this;", "ThisExpression"],
    ["function* a() {}", "generator"],
    ["async function a() {}", "async"],
    ["return Promise.resolve();", "global: Promise"],
    ["return request(ctx);", "recursion: request"],
    ["const a = () => b(); const b = () => ctx.list.map(() => a());", "recursion: a"],
    ["return ctx.a.call(ctx);", "method: call"],
    ["return ctx.a.apply(ctx);", "method: apply"],
    ["return ctx.a.bind(ctx);", "method: bind"],
    ["return () => 1;", "function as a value"],
    ["const a = () => 1; const b = (f) => f(); return b(a);", "function as a value: a"],
    ["const a = () => ctx.b; return a();", "named inner function: a"],
    ["function a() {} return a();", "named inner function: a"],
    ['return ctx.a.split("");', 'split("")'],
    ["return { a() {} };", "function as a value"],
    ["return Date.now();", "global: Date"],
    ["return new Map();", "NewExpression"],
    ["return RegExp('a');", "global: RegExp"],
    ["return Number(ctx.a);", "global: Number"],
    ["return String(ctx.a);", "global: String"],
    ["return parseInt(ctx.a);", "global: parseInt"],
    ["return parseFloat(ctx.a);", "global: parseFloat"],
    ["return Array.isArray(ctx.a);", "global: Array"],
    ["return Math.abs(ctx.a);", "global: Math"],
    ["return Object.fromEntries(ctx.a);", "global: Object"],
    ...["includes", "substring", "padStart", "repeat", "charCodeAt", "localeCompare"].map((method) => [
      `return ctx.a.${method}(1);`,
      `method: ${method}`,
    ]),
    ["return util.autoId().padStart(40);", "method: padStart"],
    ["return ctx.a.sort((a, b) => a - b);", "comparator"],
    ["const { a = 1 } = ctx;", "AssignmentPattern"],
  ])("refuses %s", (body, problem) => {
    expect(problemsIn(handler(body))).toContainEqual(expect.stringContaining(problem));
  });

  test("refuses another import, and 32 KB", () => {
    expect(problemsIn('import { gzipSync } from "node:zlib";')).toEqual(["import: node:zlib"]);
    expect(problemsIn(handler(`return "${"漫".repeat(11_000)}";`))).toEqual(["size: 32 KB or more"]);
  });
});
