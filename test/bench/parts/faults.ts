// What each store keeps and loses, read from its table rather than from its own API.

import { startTestStack, type TestStack } from "../../support/stack.js";
import { openTable } from "../../support/table.js";
import { type Faults, FLOOR } from "../results.js";
import { allStores } from "../stores/all.js";
import { converse, type Store } from "../stores/store.js";
import { LENGTHS, type newScript } from "../turns.js";

const AT_ONCE = 20;

export async function measureFaults() {
  const memory = await startTestStack({ proxy: true });
  try {
    const stores = (await allStores(memory.outputs)).filter(({ name }) => name !== FLOOR);
    const faults = [];
    for (const store of stores) faults.push(await faultsOf(memory, store));
    return faults;
  } finally {
    await memory.stop();
  }
}

async function faultsOf({ proxy, stack }: TestStack, store: Store): Promise<Faults> {
  const table = openTable(proxy.engineEndpoint, store.table);
  const copiesOf = async (script: ReturnType<typeof newScript>) => script.foundIn(await table.scan());
  const turnsOf = async (script: ReturnType<typeof newScript>) => new Set(await copiesOf(script)).size;

  const retried = await converse(store);
  const lost = proxy.failAfter({ where: ({ request }) => retried.script.foundIn(request).length > 0 });
  await retried.growTo(1);
  if (lost.hits.length === 0) throw new Error(`No reply to ${store.name} was lost.`);

  const crowded = await converse(store);
  await Promise.all(Array.from({ length: AT_ONCE }, () => crowded.append(crowded.script.next())));

  const long = await converse(store, async () => proxy.reset());
  const reachedEnd = await long.growTo(Math.max(...LENGTHS));
  await stack.idle();

  return {
    store: store.name,
    appended: long.script.length - (reachedEnd ? 0 : 1),
    failedAt: reachedEnd ? undefined : long.script.length,
    stored: await turnsOf(long.script),
    newestLoaded: Math.max(...long.script.foundIn(await long.load())),
    leftByDelete: await long.remove?.().then(() => turnsOf(long.script)),
    copiesAfterLostReply: (await copiesOf(retried.script)).length,
    concurrent: { sent: AT_ONCE, kept: await turnsOf(crowded.script) },
  };
}
