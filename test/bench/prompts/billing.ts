// What a provider would bill for the history in a conversation's prompts.

import { isDeepStrictEqual } from "node:util";
import { CACHE_SHARES } from "../../../cli/plan/prices.js";
import { tokensOf } from "../../../client/sizes.js";
import type { Message } from "../../support/conversations.js";
import type { Tokens } from "../results.js";

export type Prompt = Pick<Message, "role" | "content" | "tool_calls">[];

export const textOf = ({ content, tool_calls }: Prompt[number]) =>
  [content, ...(tool_calls ?? []).flatMap((call) => [call.function.name, call.function.arguments])].join("");

const tokensIn = (prompt: Prompt) => prompt.reduce((sum, message) => sum + tokensOf(textOf(message)), 0);

const beginsWith = (prompt: Prompt, start: Prompt) =>
  start.every((message, at) => isDeepStrictEqual(message, prompt[at]));

/** A deployment as it really runs, where the ideal one has no minimum, no system prompt and no pause. */
export const REAL_CONDITIONS = {
  minimumTokens: 1024,
  systemTokens: 1500,
  /** The share of a customer's messages that come after the cache's five minutes have run out. */
  longPauses: 0.1,
};

/** For `marked` tokens up to the last marker, of which `hit` are cached already. */
function billed(marked: number, hit: number, minimum = 0) {
  if (marked < minimum) return marked;
  const read = hit < minimum ? 0 : hit;
  return CACHE_SHARES.read * read + CACHE_SHARES.write * (marked - read);
}

/**
 * One conversation's cache, which no other conversation keeps warm. It gives the bill for each prompt in turn.
 * A pause can come only before a customer's message, and is billed at its expected cost instead of being drawn.
 */
export function newCache({ minimumTokens, systemTokens, longPauses } = REAL_CONDITIONS) {
  const longestFirst: Prompt[] = [];
  return (prompt: Prompt): Tokens => {
    const sent = tokensIn(prompt);
    const hit = tokensIn(longestFirst.find((earlier) => beginsWith(prompt, earlier)) ?? []);
    const pauseChance = prompt.at(-1)?.role === "user" ? longPauses : 0;
    const coldChance = longestFirst.length === 0 ? 1 : pauseChance;
    const real = (marked: number, cached: number) =>
      coldChance * billed(marked, 0, minimumTokens) +
      (1 - coldChance) * billed(marked, cached, minimumTokens);
    longestFirst.push(prompt);
    longestFirst.sort((a, b) => b.length - a.length);
    return {
      modelCalls: 1,
      uncached: sent,
      cached: billed(sent, hit),
      realCached: real(systemTokens + sent, systemTokens + hit),
      realSystemCached: real(systemTokens, systemTokens) + sent,
    };
  };
}

/** Caching is chosen for a whole workload, not call by call. */
export const cheaperOf = ({ cached, uncached }: Tokens) => Math.min(cached, uncached);

export const cheaperInRealConditions = ({ realCached, realSystemCached }: Tokens) =>
  Math.min(realCached, realSystemCached);
