import { LRUCache } from "lru-cache";

const compiled = new LRUCache<string, RegExp>({ max: 200 });

/** Compiles the part of Java's pattern syntax that JavaScript shares, with leading flags such as `(?s)`. */
export function javaRegex(pattern: string, extent: "whole" | "first" | "all"): RegExp {
  const key = `${extent} ${pattern}`;
  let regex = compiled.get(key);
  if (!regex) {
    const [prefix = "", flags = ""] = /^\(\?([is]+)\)/.exec(pattern) ?? [];
    const body = pattern.slice(prefix.length);
    regex = new RegExp(
      extent === "whole" ? `^(?:${body})$` : body,
      `u${flags}${extent === "all" ? "g" : ""}`,
    );
    compiled.set(key, regex);
  }
  return regex;
}
