// Tells which items of a list were saved before. Frameworks pass growing lists: the AI SDK gives every message
// so far at each step, as the same objects in `streamText` and as clones in `generateText`.

import { createHash } from "node:crypto";
import { isRecord } from "../json.js";
import { jsonText } from "./native-json.js";

/** From the global registry, because each entry point may hold its own copy of this file. */
const ORIGIN = Symbol.for("manga-memory.origin");
/** A call's id or an item's, as JSON. OpenAI's Agents SDK writes FAKE_ID where a provider gave none. */
const ID_FIELD = /"(id|\w*(call|use)_?id)":"(?!"|FAKE_ID")/i;

interface Identity {
  readonly origin?: object;
  readonly digest: string;
  readonly hasId: boolean;
}

/** Lets a turn count as the same object as the message that it was read from. */
export function madeFrom<Made extends object>(origin: object, made: Made): Made {
  return Object.defineProperty(made, ORIGIN, { value: origin, configurable: true });
}

export function identityOf(item: unknown): Identity {
  const json = jsonText(item);
  return {
    origin: isRecord(item) ? ((item as { [ORIGIN]?: object })[ORIGIN] ?? item) : undefined,
    digest: createHash("sha256").update(json).digest("hex"),
    hasId: ID_FIELD.test(json),
  };
}

export class Repeats {
  readonly #saved: Identity[] = [];

  /** An item is a repeat if it is the same object, unchanged, or if its list starts with a copy of what was saved last. */
  without<Item>(items: readonly Item[]): Item[] {
    const identities = items.map(identityOf);
    const copied = this.#countCopied(identities);
    const isSameObject = ({ origin, digest }: Identity): boolean =>
      this.#saved.some((saved) => origin && saved.origin === origin && saved.digest === digest);
    return items.filter((_, at) => at >= copied && !isSameObject(identities[at] as Identity));
  }

  remember(items: readonly unknown[]): void {
    this.#saved.push(...items.map(identityOf));
  }

  /** A copy must hold an id, since the same words can be said twice. An id alone is too little: some models reuse them. */
  #countCopied(identities: Identity[]): number {
    for (let count = Math.min(identities.length, this.#saved.length); count > 0; count--) {
      const last = this.#saved.slice(-count);
      const isCopy = last.every(({ digest }, at) => digest === identities[at]?.digest);
      if (isCopy && last.some(({ hasId }) => hasId)) return count;
    }
    return 0;
  }
}
