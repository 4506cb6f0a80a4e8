export type JsonObject = Record<string, unknown>;

/** Deeper values would overflow the stack of whatever walks them next. */
export const MAX_JSON_DEPTH = 1000;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function mapValues<From, To>(
  object: Readonly<Record<string, From>>,
  convert: (value: From) => To,
): Record<string, To> {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, convert(value)]));
}

/** The property, unless it is inherited: a client chooses some of the names we look up. */
export function own(value: unknown, key: string): unknown {
  return isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** Gives undefined for text that is not JSON, or is nested too deeply. */
export function parseJson(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return fitsDepth(value, MAX_JSON_DEPTH) ? value : undefined;
  } catch {
    return undefined;
  }
}

function fitsDepth(value: unknown, levels: number): boolean {
  if (typeof value !== "object" || value === null) return true;
  return levels > 0 && Object.values(value).every((child) => fitsDepth(child, levels - 1));
}
