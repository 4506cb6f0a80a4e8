// Tells which items of a list were saved before. Frameworks pass growing lists: the AI SDK gives every message
// so far at each step, as the same objects in `streamText` and as clones in `generateText`.

import { createHash, randomUUID } from "node:crypto";
import { isRecord } from "../../json.js";
import { jsonText } from "../native/json.js";

/** From the global registry, because each entry point may hold its own copy of this file. */
const ORIGIN = Symbol.for("manga-memory.origin");
/** A call's id or an item's, as JSON. OpenAI's Agents SDK writes FAKE_ID where a provider gave none. */
const ID_FIELD = /"(id|\w*(call|use)_?id)":"(?!"|FAKE_ID")/i;

/** Lets a turn count as the same object as the message that it was read from. */
export function madeFrom<Made extends object>(origin: object, made: Made): Made {
  return Object.defineProperty(made, ORIGIN, { value: origin, configurable: true });
}

/** What is remembered of an item that was saved. It is plain JSON, and holds no text. */
export interface SavedItem {
  /** Stands for the object itself, within this process. */
  readonly token?: string;
  readonly digest: string;
  readonly hasId: boolean;
}

const tokens = new WeakMap<object, string>();

export function savedItemOf(item: unknown): SavedItem {
  // In a list that grows, a framework gives the usage of the latest step alone.
  const json = jsonText(isRecord(item) && item.role === "ASSISTANT" ? { ...item, usage: undefined } : item);
  const identity = { digest: createHash("sha256").update(json).digest("hex"), hasId: ID_FIELD.test(json) };
  if (!isRecord(item)) return identity;
  const origin = (item as { [ORIGIN]?: object })[ORIGIN] ?? item;
  if (!tokens.has(origin)) tokens.set(origin, randomUUID());
  return { ...identity, token: tokens.get(origin) };
}

/**
 * How many items at the start of the list equal those that were saved last. They count only if one has an id, since
 * the same words can be said twice.
 */
function countCopied(items: readonly SavedItem[], saved: readonly SavedItem[]): number {
  for (let count = Math.min(items.length, saved.length); count > 0; count--) {
    const last = saved.slice(-count);
    const isCopy = last.every(({ digest }, at) => digest === items[at]?.digest);
    if (isCopy && last.some(({ hasId }) => hasId)) return count;
  }
  return 0;
}

/** An item is a repeat if it is the same object, unchanged, or if its list starts with a copy of what was saved last. */
export function withoutRepeats<Item>(items: readonly Item[], saved: readonly SavedItem[]): Item[] {
  const given = items.map(savedItemOf);
  const copied = countCopied(given, saved);
  const isSameObject = ({ token, digest }: SavedItem): boolean =>
    saved.some((each) => token && each.token === token && each.digest === digest);
  return items.filter((_, at) => at >= copied && !isSameObject(given[at] as SavedItem));
}

/** For an adapter that reads a framework's items before it saves them. */
export class Repeats {
  readonly #saved: SavedItem[] = [];

  without<Item>(items: readonly Item[]): Item[] {
    return withoutRepeats(items, this.#saved);
  }

  remember(items: readonly unknown[]): void {
    this.#saved.push(...items.map(savedItemOf));
  }
}
