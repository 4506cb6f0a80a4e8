// Plays a sample through one side, and adds up what its store and its prompts would be billed.

import type { Conversation } from "../../support/conversations.js";
import type { TestStack } from "../../support/stack.js";
import { meter } from "../meter.js";
import type { Replay } from "../results.js";
import { newCache, type Prompt, textOf } from "./billing.js";
import { type Exchange, exchangesOf, type Sample } from "./samples.js";
import type { Player, Side } from "./sides.js";

type Counts = Omit<Replay, "sample" | "store">;

const NOTHING: Counts = {
  exchanges: 0,
  modelCalls: 0,
  uncached: 0,
  cached: 0,
  realCached: 0,
  realSystemCached: 0,
  meteredExchanges: 0,
  writeUnits: 0,
  readUnits: 0,
  dynamodbCalls: 0,
  appSyncRequests: 0,
  summaries: 0,
  facts: 0,
  factsShown: 0,
};

function add(total: Counts, more: Partial<Counts>) {
  for (const [name, count] of Object.entries(more)) total[name] += count;
}

/** Of the facts said before the last model call, how many its prompt holds word for word. */
function factsIn(prompt: Prompt, { facts = [], messages }: Conversation) {
  const lastReply = messages.findLastIndex(({ role }) => role === "assistant");
  const said = facts.filter(({ turn }) => turn < lastReply);
  const text = prompt.map(textOf).join("\n");
  return { facts: said.length, factsShown: said.filter(({ value }) => text.includes(value)).length };
}

/** A stack without the proxy is quicker, and counts no units. */
async function run(memory: TestStack, isMetered: boolean, work: () => Promise<unknown>) {
  memory.proxy?.reset();
  if (isMetered && memory.proxy) {
    const { usage, summaries } = await meter(memory, work);
    return { ...usage, summaries };
  }
  await work();
  await memory.stack.idle();
  return {};
}

async function replayOne(memory: TestStack, side: Side, conversation: Conversation, stride: number) {
  const total = { ...NOTHING };
  const exchanges = exchangesOf(conversation);
  const bill = newCache();
  const isSampled = (at: number) => at % stride === Math.floor(stride / 2);

  let player!: Player;
  add(total, await run(memory, isSampled(0), async () => (player = await side.open())));
  const { play, skip } = player;
  const skipped: Exchange[] = [];
  let prompts: Prompt[] = [];
  for (const [at, exchange] of exchanges.entries()) {
    // The exchange before a sampled one fills the cache, and the last shows which facts are left.
    if (skip && !isSampled(at) && !isSampled(at + 1) && at < exchanges.length - 1) {
      skipped.push(exchange);
      continue;
    }
    if (skipped.length > 0) await skip!(skipped.splice(0));
    add(total, await run(memory, isSampled(at), async () => (prompts = await play(exchange))));
    if (isSampled(at)) total.meteredExchanges++;
    const tokens = prompts.map(bill);
    if (isSampled(at) || !skip) for (const counts of [{ exchanges: 1 }, ...tokens]) add(total, counts);
  }
  return { ...total, ...factsIn(prompts.at(-1)!, conversation) };
}

export async function replay(memory: TestStack, side: Side, sample: Sample): Promise<Replay> {
  const total = { ...NOTHING };
  for (const conversation of sample.conversations)
    add(total, await replayOne(memory, side, conversation, sample.stride));
  for (const bill of ["cached", "realCached", "realSystemCached"]) total[bill] = Math.round(total[bill]);
  return { sample: sample.name, store: side.name, ...total };
}
