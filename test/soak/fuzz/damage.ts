import fc from "fast-check";

/** Values of the wrong type, size or name for almost any field. */
const oddValue = fc.oneof(
  fc.constantFrom(null, true, -1, 0, 1.5, 2 ** 53, "", "\0", "\ud800", "__proto__", "constructor"),
  fc.constantFrom([], [null], [[]], {}, { S: null }, { N: "x" }, { M: { a: null } }, "x".repeat(3000)),
  fc.jsonValue({ maxDepth: 2 }),
);

function pathsIn(value: unknown, path: string[] = []): string[][] {
  const children = typeof value === "object" && value !== null ? Object.entries(value) : [];
  return children.flatMap(([key, child]) => [[...path, key], ...pathsIn(child, [...path, key])]);
}

/** A sound value with one of its parts replaced or left out. */
export function damagedValue<Value extends object>(sound: Value): fc.Arbitrary<Value> {
  const replacement = fc.option(oddValue, { nil: undefined });
  return fc.tuple(fc.constantFrom(...pathsIn(sound)), replacement).map(([path, value]) => {
    const copy = JSON.parse(JSON.stringify(sound));
    path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)!] = value;
    return copy;
  });
}

/** Sound bytes with up to three stretches replaced. */
export function damagedBytes(sound: Buffer): fc.Arbitrary<Buffer> {
  const splice = fc.tuple(fc.noBias(fc.nat(sound.length)), fc.nat(8), fc.uint8Array({ maxLength: 8 }));
  return fc
    .array(splice, { minLength: 1, maxLength: 3 })
    .map((splices) =>
      splices.reduce(
        (bytes, [at, cut, added]) => Buffer.concat([bytes.subarray(0, at), added, bytes.subarray(at + cut)]),
        sound,
      ),
    );
}
