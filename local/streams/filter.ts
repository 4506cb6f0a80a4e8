import { LocalStackError } from "../errors.js";
import type { Mapping } from "../lambda/mappings.js";

type Test = (value: unknown) => boolean;

/** Compiles a mapping's filter patterns. A record passes if any matches, or if there are none. */
export function compileFilter({ FilterCriteria }: Mapping): Test {
  const tests = (FilterCriteria?.Filters ?? []).map(({ Pattern }) => compile(JSON.parse(Pattern) as object));
  return (record) => tests.length === 0 || tests.some((test) => test(record));
}

function compile(pattern: object): Test {
  if (Array.isArray(pattern)) {
    const rules = pattern.map(compileRule);
    return (value) => rules.some((rule) => rule(value));
  }
  const fields = Object.entries(pattern).map(([name, inner]): Test => {
    if (name === "$or") throw unsupported(name);
    const test = compile(inner as object);
    return (value) => test((value as Record<string, unknown> | null | undefined)?.[name]);
  });
  return (value) => fields.every((test) => test(value));
}

function compileRule(rule: unknown): Test {
  if (typeof rule !== "object" || rule === null) return (value) => value === rule;
  const [operator = "", operand] = Object.entries(rule as Record<string, unknown>)[0] ?? [];
  switch (operator) {
    case "prefix":
      return (value) => typeof value === "string" && value.startsWith(operand as string);
    case "suffix":
      return (value) => typeof value === "string" && value.endsWith(operand as string);
    case "exists":
      return (value) => (value !== undefined && (typeof value !== "object" || value === null)) === operand;
    case "anything-but": {
      const excluded = compile([operand].flat());
      return (value) => value !== undefined && !excluded(value);
    }
    default:
      throw unsupported(operator);
  }
}

function unsupported(operator: string): LocalStackError {
  return new LocalStackError(`A stream filter uses "${operator}", which the local stack cannot evaluate.`);
}
