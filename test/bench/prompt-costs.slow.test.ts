// The billing of prompts, and a small replay. The peers are not needed.

import { describe, expect, test } from "vitest";
import { hasSharedData, readConversations, useStack } from "../support/index.js";
import { newCache } from "./prompts/billing.js";
import { replay } from "./prompts/replay.js";
import { exchangesOf, from, joined } from "./prompts/samples.js";
import { ourSide, peerSide, wholeHistory } from "./prompts/sides.js";
import { tokenTargets } from "./report/prompts.js";

/** Ten tokens. */
const says = (letter: string, role = "user") => ({ role, content: letter.repeat(24) });
const [a, b, c, d] = [..."abcd"].map((letter, at) => says(letter, at % 2 ? "assistant" : "user"));

test("a hit is the longest earlier prompt that this one begins with, and never a part of one", () => {
  const bills = [[a], [a, b, c], [a, b, d], [a, b, c, d], [b, c, d]].map(newCache());
  expect(bills.map(({ uncached }) => uncached)).toEqual([10, 30, 30, 40, 30]);
  expect(bills.map(({ cached }) => cached)).toEqual([12.5, 1 + 25, 1 + 25, 3 + 12.5, 37.5]);
});

test("in real conditions, nothing under the minimum is cached, and a pause before a message empties the cache", () => {
  const cache = newCache({ minimumTokens: 40, systemTokens: 15, longPauses: 0.2 });
  const bills = [[a], [a, b, c], [a, b, c, d], [a, b, c, d, a]].map(cache);
  const [warm, cold] = [0.1 * 55 + 1.25 * 10, 1.25 * 65];
  expect(bills.map(({ realCached }) => realCached)).toEqual(
    [25, 1.25 * 45, 0.1 * 45 + 1.25 * 10, 0.8 * warm + 0.2 * cold].map((tokens) => expect.closeTo(tokens)),
  );
  expect(bills.map(({ realSystemCached }) => realSystemCached)).toEqual(
    [25, 45, 55, 65].map((tokens) => expect.closeTo(tokens)),
  );
});

test("a system prompt and an unanswered message are in no exchange", () => {
  expect(exchangesOf({ messages: [says("s", "system"), a, b, d, c] })).toEqual([
    { question: a, answer: [b, d] },
  ]);
});

test("joining drops system prompts, moves facts with their turns, and counts a value once", () => {
  const one = { messages: [says("s", "system"), a, b], facts: [{ value: "bb", turn: 2 }] };
  const parts = joined([one, one, { messages: [c, d] }, one, one], 4);
  expect(parts).toEqual([
    { messages: [a, b, a, b], facts: [{ value: "bb", turn: 1 }] },
    { messages: [c, d, a, b], facts: [{ value: "bb", turn: 3 }] },
  ]);
});

describe("on the local stack", () => {
  const memory = useStack();

  test("a stride bills its exchanges as if none had been skipped", async () => {
    const turns = [];
    const conversation = {
      appendAll: async (more) => turns.push(...more),
      exchange: async (...more) => turns.slice(0, turns.push(...more) - 2),
    };
    const side = peerSide({ name: "List", open: async () => conversation, turnsIn: (loaded) => loaded });
    const conversations = [{ messages: Array.from({ length: 10 }, () => [a, b]).flat() }];
    // The third exchange and the eighth, whose prompts have 5 messages and 15.
    expect(await replay(memory, side, { conversations, stride: 5 })).toMatchObject({
      exchanges: 2,
      uncached: 200,
      cached: 3 + 25 + 13 + 25,
    });
    expect(turns).toHaveLength(20);
  });

  test.skipIf(!hasSharedData)(
    "the default window costs about what a whole history does, and a sliding one far more (needs the public conversations)",
    async () => {
      const conversations = ["sgd", "jmultiwoz", "taubench"].map((source) =>
        from(readConversations(), source).find(({ messages }) => messages.length >= 20),
      );
      const sides = [ourSide(memory.outputs), wholeHistory, ourSide(memory.outputs, "sliding")];
      const [stable, whole, sliding] = await Promise.all(
        sides.map((side) => replay(memory, side, { name: "Small", conversations, stride: 1 })),
      );
      const [{ ratio, limit }] = tokenTargets([stable, whole]);
      expect(stable.modelCalls).toBe(whole.modelCalls);
      expect(ratio).toBeLessThanOrEqual(limit);
      expect(stable.factsShown).toBe(stable.facts);
      expect(Math.min(sliding.cached, sliding.uncached) / whole.cached).toBeGreaterThan(1.4);
    },
  );
});
