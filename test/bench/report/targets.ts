import { FLOOR, OURS, type Results } from "../results.js";
import { byLength, figure } from "./cells.js";

const ms = (time: number) => `${figure(time, time < 100 ? 2 : 0)} ms`;

function ratioRow(what: string, time: number, against: number, bound: "at most" | "under", limit: number) {
  const ratio = time / against;
  const isMet = bound === "under" ? ratio < limit : ratio <= limit;
  const verdict = isMet ? "Met" : "**Missed**";
  return [what, `${ms(time)} / ${ms(against)}`, figure(ratio, 2), `${bound} ${limit}`, verdict];
}

export function lengthTargets({ latency }: Results) {
  const [short, middle, long] = byLength(latency, OURS).map((cell) => cell!);
  const [fastest] = latency
    .filter(({ store, turns }) => turns === middle.turns && store !== OURS && store !== FLOOR)
    .sort((a, b) => a.load - b.load);
  const lengths = `at ${figure(long.turns)} turns / at ${short.turns}`;
  const peer = `Load at ${middle.turns} turns / the fastest peer's (${fastest.store})`;
  return [
    ratioRow(`Append ${lengths}`, long.append, short.append, "at most", 1.2),
    ratioRow(`Load ${lengths}`, long.load, short.load, "at most", 1.2),
    ratioRow(peer, middle.load, fastest.load, "under", 1),
  ];
}

export function overheadTargets({ overhead }: Results) {
  return Object.entries(overhead).flatMap(([engine, { append, bareAppend, load, bareLoad, delivery }]) => [
    ratioRow(`Append / its four bare calls, ${engine} engine`, append, bareAppend, "at most", 2),
    ratioRow(`Load / its two bare calls, ${engine} engine`, load, bareLoad, "at most", 2),
    ratioRow(`Delivery to a subscriber / append, ${engine} engine`, delivery, append, "at most", 1.5),
  ]);
}

export function startupTargets({ startup: { start, synth, clientImport, sdkImport } }: Results) {
  return [
    ratioRow("`npm start`, with nothing changed / `cdk synth`", start, synth, "under", 0.5),
    ratioRow("Import of the client / of `@aws-sdk/client-dynamodb`", clientImport, sdkImport, "at most", 1.5),
  ];
}
