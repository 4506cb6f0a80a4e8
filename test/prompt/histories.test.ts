// Random conversations, answered by any mix of providers, through every format and its checker.

import fc from "fast-check";
import { expect, test } from "vitest";
import {
  type PromptTurn,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
} from "../../client/prompt/index.js";
import { firstHalf, gif, jpeg, pdf, png } from "../attachments/samples.js";
import { DIALECTS } from "./dialects.js";
import { faultsOf, summary } from "./faults.js";
import { bot, CLAUDE, having, LLAMA, NOVA, result, stringsIn, toolConfig, user } from "./support.js";

const FILES = [
  ...[png(), jpeg(), gif(2), pdf(), pdf("表紙.pdf"), firstHalf(png()), firstHalf(pdf())],
  { bytes: Buffer.from("a,b"), name: "orders.csv" },
  { bytes: Buffer.from("PK\x03\x04PK\x05\x06"), name: "order.docx" },
];
const files = (maxLength: number) =>
  fc.oneof(fc.constant([]), fc.array(fc.constantFrom(...FILES), { maxLength }));

const exchange = (maxFiles: number) =>
  fc.record({
    pauseHours: fc.constantFrom(0, 0, 22),
    burst: fc.array(files(maxFiles), { minLength: 1, maxLength: 2 }),
    provider: fc.constantFrom(...Object.keys(DIALECTS)),
    thinks: fc.boolean(),
    calls: fc.array(
      fc.record({
        id: fc.constantFrom("a", "b", "functions.stock:0"),
        outcome: fc.constantFrom("ok", "ok", "failed", "lost"),
        files: files(maxFiles),
      }),
      { maxLength: 2 },
    ),
    ending: fc.constantFrom("reply", "reply", "cut off", "none"),
    handoff: fc.constantFrom(undefined, undefined, "RESOLVED", "TIMED_OUT"),
  });

/** The source as it was at each customer's message. The last holds the whole conversation. */
function play(exchanges) {
  const turns: PromptTurn[] = [];
  const handoffEndings = [];
  const sources = [];
  let time = Date.UTC(2026, 0, 1);
  const now = () => new Date((time += 1000)).toISOString();
  const add = (turn, replyTo?) =>
    turns.push({ ...turn, replyTo, responseId: `t${turns.length}`, createdAt: now() });
  const snapshot = () =>
    sources.push({ turns: [...turns], session: { handoffEndings: [...handoffEndings] } });
  const filed = (turn, given) => (given.length > 0 ? having(turn, ...given) : turn);

  for (const { pauseHours, burst, provider, thinks, calls, ending, handoff } of exchanges) {
    time += pauseHours * 3_600_000;
    for (const given of burst) add(filed(user(`Message ${turns.length}.`), given));
    snapshot();
    const { responseId } = turns.at(-1)!;
    const { read, reply } = DIALECTS[provider];
    const says = (part) =>
      read(
        reply(
          [...(thinks ? [{ kind: "reasoning", text: "THOUGHT", extra: {} }] : []), { ...part, extra: {} }],
          {},
        ),
      )[0];
    for (const { id, outcome, files: given } of calls) {
      add(says({ kind: "call", id, input: { at: turns.length } }), responseId);
      if (outcome !== "lost")
        add(
          filed({ ...result(id, `Result ${turns.length}.`), isError: outcome === "failed" }, given),
          responseId,
        );
    }
    if (ending !== "none")
      add(
        { ...says({ kind: "text", text: `Reply ${turns.length}.` }), partial: ending === "cut off" },
        responseId,
      );
    if (handoff === "RESOLVED")
      [{ role: "AGENT", content: "Sorted." }, bot("Anything else?")].forEach((turn) => add(turn));
    if (handoff) handoffEndings.push({ outcome: handoff, closedAt: now() });
  }
  snapshot();
  return sources;
}

test("any conversation, cut anywhere, makes requests that every provider takes", () => {
  const property = fc.property(
    fc.array(exchange(4), { minLength: 1, maxLength: 4 }),
    fc.nat(),
    fc.boolean(),
    (exchanges, cut, isSummarized) => {
      // An open answer goes back with the ids that its model gave, so the last model gives valid ones.
      const last = exchanges.at(-1)!;
      const calls = last.calls.map((call, at) => ({ ...call, id: "ab"[at] }));
      const whole = play(exchanges.with(-1, { ...last, calls })).at(-1);
      const omittedTurns = cut % whole.turns.length;
      const source = {
        ...whole,
        turns: whole.turns.slice(omittedTurns),
        omittedTurns,
        summary: isSummarized ? summary : null,
      };
      expect(faultsOf(source)).toEqual([]);
      for (const { prompt, faults } of [DIALECTS.aiSdk, DIALECTS.langChain, DIALECTS.agents])
        expect(faults(prompt(source))).toEqual([]);
    },
  );
  fc.assert(property, { seed: 22, numRuns: 100 });
});

test("each prompt of a stable window begins with the one before it", () => {
  const writers = [
    ...[CLAUDE, NOVA, LLAMA].map(
      (modelId) => (source) => toConverse(source, { modelId, toolConfig, cache: false, citations: false }),
    ),
    (source) => toAnthropic(source, { cache: false }),
    toOpenAI,
    toResponses,
    ...[DIALECTS.aiSdk, DIALECTS.agents].map(({ prompt }) => prompt),
  ];
  const property = fc.property(fc.array(exchange(1), { minLength: 2, maxLength: 4 }), (exchanges) => {
    const sources = play(exchanges).slice(0, -1);
    // Old files leave all at once when they pass their budget, which is a step.
    fc.pre(sources.at(-1).turns.flatMap(({ attachments }) => attachments ?? []).length <= 3);
    // A message that nothing answered is joined by the next, files and all.
    fc.pre(exchanges.every(({ calls, ending }) => ending !== "none" || calls.length > 0));
    for (const write of writers) {
      const texts = sources
        .map((source) => write(source))
        .map((prompt) => stringsIn(prompt.messages ?? prompt).join("\n"));
      texts.slice(1).forEach((text, at) => expect(text.slice(0, texts[at].length)).toBe(texts[at]));
    }
  });
  fc.assert(property, { seed: 22, numRuns: 50 });
});
