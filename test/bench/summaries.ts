// How many facts the excerpts keep: `npx tsx test/bench/summaries.ts`.

import { halfOf, recallOf } from "../summaries/measure.js";

for (const half of ["tuning", "held out"] as const) {
  console.log(`The ${half} half`);
  console.table(recallOf(halfOf(half)).map((row) => ({ ...row, share: `${(100 * row.share).toFixed(1)}%` })));
}
