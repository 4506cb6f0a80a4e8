import type { Findings } from "./finding.js";

/** Megabytes after a full collection, at one point of the run. */
export interface Sample {
  readonly sessions: number;
  readonly heap: number;
  readonly resident: number;
}

/** How much the last third of the run may hold over the middle third. Lambda instances come and go in `resident`. */
const ALLOWED_GROWTH = { heap: 0.1, resident: 0.2 };

function median(values: number[]) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** The medians of the first, middle and last third of the samples. */
export function thirds(samples: readonly Sample[], measure: keyof typeof ALLOWED_GROWTH) {
  const size = samples.length / 3;
  return [0, 1, 2].map((nth) =>
    median(
      samples.slice(Math.round(nth * size), Math.round((nth + 1) * size)).map((sample) => sample[measure]),
    ),
  );
}

export function* checkMemory(name: string, samples: readonly Sample[]): Findings {
  if (samples.length < 3) {
    yield { kind: "never happened", detail: `too few samples of the ${name}'s memory: run more sessions` };
    return;
  }
  for (const measure of ["heap", "resident"] as const) {
    const [, middle, last] = thirds(samples, measure);
    if (last > middle * (1 + ALLOWED_GROWTH[measure]))
      yield { kind: "memory grows", detail: `the ${name}'s ${measure} went from ${middle} to ${last} MB` };
  }
}
