import { createHash } from "node:crypto";

export type Random = ReturnType<typeof randomFor>;

/** A stream of choices that depends on the seed and its name alone. */
export function randomFor(seed: number, name: string) {
  let draws = 0;
  const next = () => createHash("md5").update(`${seed}/${name}/${draws++}`).digest().readUInt32BE() / 2 ** 32;
  /** Both ends included. */
  const between = (min: number, max: number) => min + Math.floor(next() * (max - min + 1));
  return {
    between,
    chance: (share: number) => next() < share,
    oneOf: <Choice>(choices: readonly Choice[]) => choices[between(0, choices.length - 1)],
  };
}
