import { isDeepStrictEqual } from "node:util";
import { LocalStackError } from "../errors.js";

/** What intrinsic functions can look up. */
export interface Scope {
  /** Undefined stands for `AWS::NoValue`. */
  ref(name: string): unknown;
  attribute(logicalId: string, name: string): string;
  condition(name: string): boolean;
  mapping(name: string, key: string, field: string): unknown;
}

/** Replaces every intrinsic function in a piece of a template with its value. */
export function resolve(node: unknown, scope: Scope): unknown {
  if (typeof node !== "object" || node === null) return node;
  if (Array.isArray(node))
    return node.map((item) => resolve(item, scope)).filter((item) => item !== undefined);
  const entries = Object.entries(node as Record<string, unknown>);
  if (entries.length === 1 && entries[0]) {
    const [key, argument] = entries[0];
    if (key === "Ref") return scope.ref(argument as string);
    if (key === "Condition" && typeof argument === "string") return scope.condition(argument);
    if (key.startsWith("Fn::")) return evaluate(key, argument, scope);
  }
  return Object.fromEntries(
    entries
      .map(([key, value]) => [key, resolve(value, scope)] as const)
      .filter(([, value]) => value !== undefined),
  );
}

function evaluate(name: string, argument: unknown, scope: Scope): unknown {
  if (name === "Fn::If") {
    const [condition, whenTrue, whenFalse] = argument as [string, unknown, unknown];
    return resolve(scope.condition(condition) ? whenTrue : whenFalse, scope);
  }
  const resolved = resolve(argument, scope);
  const values: unknown[] = Array.isArray(resolved) ? resolved : [resolved];
  const [first, second, third] = values;
  switch (name) {
    case "Fn::GetAtt":
      return lookUp(values.join("."), scope);
    case "Fn::Join":
      return (second as string[]).join(first as string);
    case "Fn::Split":
      return (second as string).split(first as string);
    case "Fn::Select":
      return (second as unknown[])[Number(first)];
    case "Fn::Sub":
      return substitute(first as string, (second ?? {}) as Record<string, string>, scope);
    case "Fn::FindInMap":
      return scope.mapping(first as string, second as string, third as string);
    case "Fn::Equals":
      return isDeepStrictEqual(first, second);
    case "Fn::Not":
      return !first;
    case "Fn::And":
      return values.every(Boolean);
    case "Fn::Or":
      return values.some(Boolean);
    default:
      throw new LocalStackError(`The template uses ${name}, which the local stack cannot resolve.`);
  }
}

/** Resolves `Name` or `LogicalId.Attribute`. */
function lookUp(path: string, scope: Scope): unknown {
  const dot = path.indexOf(".");
  return dot < 0 ? scope.ref(path) : scope.attribute(path.slice(0, dot), path.slice(dot + 1));
}

function substitute(text: string, variables: Record<string, string>, scope: Scope): string {
  return text.replace(/\$\{([^}]+)\}/g, (_match, name: string) =>
    name.startsWith("!") ? `\${${name.slice(1)}}` : String(variables[name] ?? lookUp(name, scope)),
  );
}
