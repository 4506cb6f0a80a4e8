import { randomUUID } from "node:crypto";

export const LENGTHS = [10, 200, 2000];
export const TURN_BYTES = 1024;
/** How many turns a load asks for, where a store lets it ask. */
export const WINDOW = 10;

export interface Turn {
  readonly id: string;
  readonly role: "user" | "assistant";
  readonly text: string;
}

const SERIES = ["Monster", "Planetes", "Vagabond", "Mushishi", "Yotsuba", "Dorohedoro", "Nausicaa"];
const TOWNS = ["Leeds", "Osaka", "Porto", "Denver", "Lyon"];

/** Each sentence has facts of its own, so that a summary fills its budget. */
const sentence = (n: number) =>
  `Order ${100_000 + n} has volume ${1 + (n % 23)} of ${SERIES[n % SERIES.length]}, and goes to ${TOWNS[n % TOWNS.length]}. `;

/** The turns of one conversation. Each opens with a label, by which it can be found in any table. */
export function newScript() {
  const name = randomUUID().slice(0, 8);
  let length = 0;
  return {
    get length() {
      return length;
    },
    next(): Turn {
      let text = `${name}x${++length}x `;
      for (let n = length * 100; text.length < TURN_BYTES; n++) text += sentence(n);
      const role = length % 2 ? "user" : "assistant";
      return { id: randomUUID(), role, text: `${text.slice(0, TURN_BYTES - 1)}.` };
    },
    /** The number of each of its turns that `data` holds, once for each copy. */
    foundIn: (data: unknown) =>
      [...JSON.stringify(data).matchAll(new RegExp(`${name}x(\\d+)x`, "g"))].map(([, n]) => Number(n)),
  };
}
