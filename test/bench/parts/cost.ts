// Units and calls, counted by the proxy that bills by AWS's rules. They do not depend on the machine.

import { startTestStack, type TestStack } from "../../support/stack.js";
import { meter } from "../meter.js";
import { type Cost, OURS, type Usage } from "../results.js";
import { allStores } from "../stores/all.js";
import { converse, type Store } from "../stores/store.js";
import { LENGTHS } from "../turns.js";

/** Enough appends to see the summariser run more than once. */
const SUMMARY_SAMPLE = 10;

export async function measureCost() {
  // As the construct is by default. The part `customer` counts what signals add.
  const memory = await startTestStack({ proxy: true, environment: { CUSTOMER_CHAT: "off" } });
  try {
    const costs = [];
    for (const store of await allStores(memory.outputs)) costs.push(...(await costsOf(memory, store)));
    return costs;
  } finally {
    await memory.stop();
  }
}

async function costsOf(memory: TestStack, store: Store) {
  const { script, ...conversation } = await converse(store, async () => {
    await memory.stack.idle();
    memory.proxy.reset();
  });
  const append = () => conversation.append(script.next());
  const costs: Cost[] = [];
  for (const turns of LENGTHS) {
    if (!(await conversation.growTo(turns - 1))) break;
    const cost = {
      store: store.name,
      turns,
      append: (await meter(memory, append)).usage,
      load: (await meter(memory, conversation.load)).usage,
      exchange: (await meter(memory, () => conversation.exchange(script.next(), script.next()))).usage,
    };
    const summary = store.name === OURS ? await summaryCost(memory, append, cost.append) : undefined;
    costs.push({ ...cost, summary });
  }
  return costs;
}

/** What a run of appends costs beyond the appends themselves. */
async function summaryCost(memory: TestStack, append: () => Promise<unknown>, plain: Usage) {
  const { usage, summaries: runs } = await meter(memory, async () => {
    for (let count = 0; count < SUMMARY_SAMPLE; count++) await append().then(() => memory.stack.idle());
  });
  const extra = (unit: keyof Usage) => (usage[unit] - SUMMARY_SAMPLE * plain[unit]) / runs;
  return {
    writeUnits: extra("writeUnits"),
    readUnits: extra("readUnits"),
    dynamodbCalls: extra("dynamodbCalls"),
    appSyncRequests: extra("appSyncRequests"),
    everyTurns: SUMMARY_SAMPLE / runs,
  };
}
