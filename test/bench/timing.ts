export function median(values: number[]) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export async function millisecondsOf(work: () => Promise<unknown>) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Gives the time of one sample, in milliseconds. */
export type Trial = (round: number) => Promise<number>;

/**
 * Each trial's median. A round runs every trial once, in a new order, so that drift in the machine and
 * the wake of the trial before fall on all alike.
 */
export async function race<Name extends string>(rounds: number, trials: Record<Name, Trial>) {
  const entries = Object.entries<Trial>(trials).map(([name, run]) => ({ name, run, times: [] as number[] }));
  for (let round = 0; round < rounds; round++) {
    const waiting = [...entries];
    while (waiting.length > 0) {
      const [{ run, times }] = waiting.splice(Math.floor(Math.random() * waiting.length), 1);
      times.push(await run(round));
    }
  }
  const medians = entries.map(({ name, times }) => [name, Number(median(times).toFixed(3))]);
  return Object.fromEntries(medians) as Record<Name, number>;
}
