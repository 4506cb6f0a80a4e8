// Text as it is compared, when it is searched or checked for repeats.

import type { Turn } from "../../../model/api.js";

/** A Japanese keyboard gives full-width letters and digits, and several marks for a hyphen. */
export function comparable(text: string): string {
  return text.normalize("NFKC").replace(/(?<=\w)[‐-―−ー](?=\w)/g, "-");
}

/** JSON's escapes hide words: Python writes 渋 as \u6e0b. */
export function unescaped(json: string): string {
  return json.replace(/\\(?:u[\da-fA-F]{4}|[nrt"\\/])/g, (escape) => JSON.parse(`"${escape}"`) as string);
}

/** What a turn says, with its calls. */
export function wordsOf({ role, content, toolCalls }: Turn): string {
  const calls = (toolCalls ?? []).map((call) => `${call.name} ${unescaped(call.arguments)}`);
  return [role === "TOOL" ? unescaped(content ?? "") : (content ?? ""), ...calls].join("\n").trim();
}

function patternOf(word: string): RegExp | undefined {
  const parts = word.match(/\p{N}+|[\p{L}\p{M}]+/gu);
  if (!parts) return undefined;
  const body = parts.join("[^\\p{L}\\p{N}]?");
  // "refund" is in "refunded", but ORD-12345 is not in ORD-123456.
  if (!/\d/.test(word)) return new RegExp(body, "iu");
  const before = /^\d/.test(body) ? "\\d" : "[a-z\\d]";
  return new RegExp(`(?<!${before})${body}(?![a-z\\d])`, "iu");
}

/** Whether a text holds every word of a query. Capitals, and the hyphens in an id, may differ. */
export function matchesExactly(text: string, query: string): boolean {
  const compared = comparable(text);
  return comparable(query)
    .split(/\s+/)
    .every((word) => patternOf(word)?.test(compared) ?? true);
}
