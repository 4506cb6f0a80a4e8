// The tables of the parts that replay public conversations.

import { cheaperInRealConditions, cheaperOf } from "../prompts/billing.js";
import { DEFAULT, type Kept, LONG_TURNS, type Replay, type Results, WHOLE } from "../results.js";
import { figure, markdownTable, samplesIn, storesIn } from "./cells.js";
import { billOf } from "./dollars.js";

/** The most that the default window may be billed, as a multiple of the whole history. */
const TARGETS: Record<string, number> = { "Joined to 300 turns": 0.6, "Joined to 2,000 turns": 0.15 };
const SHORT_TARGET = 1.02;

const percent = (part: number, whole: number) => `${figure((100 * part) / whole, 1)}%`;
const perCall = (replay: Replay) => cheaperOf(replay) / replay.modelCalls;

/** A row for each sample, and a column for each side. The lowest of a row can be put in bold. */
function grid(title: string, replays: Replay[], valueOf: (replay: Replay) => number, write: Writer) {
  const rows = samplesIn(replays).map((sample) => {
    const values = replays.filter((replay) => replay.sample === sample).map(valueOf);
    return [sample, ...values.map((value) => write(value, value === Math.min(...values)))];
  });
  return markdownTable([title, ...storesIn(replays)], rows);
}
type Writer = (value: number, isLowest: boolean) => string;

const lowestInBold: Writer = (value, isLowest) => (isLowest ? `**${figure(value, 0)}**` : figure(value, 0));
const inStores = ({ prompts }: Results) => prompts.filter(({ store }) => store !== WHOLE);

export function tokenTargets(replays: Replay[]) {
  return samplesIn(replays).map((sample) => {
    const [ours, whole] = [DEFAULT, WHOLE].map((store) =>
      perCall(replays.find((replay) => replay.sample === sample && replay.store === store)!),
    );
    return { sample, ours, whole, ratio: ours / whole, limit: TARGETS[sample] ?? SHORT_TARGET };
  });
}

function summaryFacts({ facts }: Results) {
  const share = ({ kept, facts: said }: Kept) =>
    `${percent(kept, said)} (${figure(kept)} of ${figure(said)})`;
  const all = (length: "short" | "long") =>
    facts.map((row) => row[length]).reduce((a, b) => ({ kept: a.kept + b.kept, facts: a.facts + b.facts }));
  const rows = [...facts, { sample: "**All**", short: all("short"), long: all("long") }];
  return markdownTable(
    ["Facts in the summary", "As they are", `Joined to ${LONG_TURNS} turns`],
    rows.map(({ sample, short, long }) => [sample, share(short), share(long)]),
  );
}

export const PROMPT_TABLES = {
  headline: (results: Results) =>
    grid("Dollars, with caching", inStores(results), (replay) => billOf(replay).total, lowestInBold),
  "headline in real conditions": (results: Results) =>
    grid("Dollars, in real conditions", inStores(results), (replay) => billOf(replay).real, lowestInBold),
  "tokens in real conditions": ({ prompts }: Results) =>
    grid(
      "Tokens, in real conditions",
      prompts,
      (replay) => cheaperInRealConditions(replay) / replay.modelCalls,
      lowestInBold,
    ),
  "headline without caching": (results: Results) =>
    grid("Dollars, without caching", inStores(results), (replay) => billOf(replay).uncached, lowestInBold),
  "store alone": (results: Results) =>
    grid(
      "Dollars, the store alone",
      inStores(results),
      (replay) => billOf(replay).store,
      (dollars) => figure(dollars, 2),
    ),
  tokens: ({ prompts }: Results) => grid("Tokens, with caching", prompts, perCall, lowestInBold),
  "tokens without caching": ({ prompts }: Results) =>
    grid("Tokens, without caching", prompts, (replay) => replay.uncached / replay.modelCalls, lowestInBold),
  "facts in the prompt": (results: Results) =>
    grid(
      "Facts in the last prompt",
      inStores(results),
      ({ factsShown, facts }) => factsShown / facts,
      (share) => percent(share, 1),
    ),
};

export const FACT_TABLES = { "facts in the summary": summaryFacts };
