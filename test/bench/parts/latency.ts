// Every store's append and load at every length, on one engine, with no proxy between.

import { withSeparateEngine } from "../processes.js";
import type { Latency } from "../results.js";
import { allStores } from "../stores/all.js";
import { converse, type Store } from "../stores/store.js";
import { millisecondsOf, race, type Trial } from "../timing.js";
import { LENGTHS } from "../turns.js";

const ROUNDS = 200;
const WARM_UP_LOADS = 20;

export function measureLatency() {
  return withSeparateEngine(async (outputs): Promise<Latency[]> => {
    const cells = [];
    const trials: Record<string, Trial> = {};
    for (const store of await allStores(outputs)) {
      for (const turns of LENGTHS) {
        const pair = await trialsAt(store, turns);
        if (!pair) break;
        trials[`append ${cells.length}`] = pair.append;
        trials[`load ${cells.length}`] = pair.load;
        cells.push({ store: store.name, turns });
      }
    }
    const times = await race(ROUNDS, trials);
    return cells.map((cell, at) => ({ ...cell, append: times[`append ${at}`], load: times[`load ${at}`] }));
  });
}

/** Appending lengthens a conversation, so each serves for a span of turns whose middle is `turns`. */
async function trialsAt(store: Store, turns: number) {
  const span = Math.min(ROUNDS, Math.max(10, turns / 2));
  const conversations: Awaited<ReturnType<typeof converse>>[] = [];
  while (conversations.length * span < ROUNDS) {
    const conversation = await converse(store);
    if (!(await conversation.growTo(turns - span / 2))) return undefined;
    // So that no store's first loads run on code that has yet to be compiled.
    for (let count = 0; count < WARM_UP_LOADS; count++) await conversation.load();
    conversations.push(conversation);
  }
  const inRound = (round: number) => conversations[Math.floor(round / span)];
  return {
    append(round: number) {
      const { append, script } = inRound(round);
      const turn = script.next();
      return millisecondsOf(() => append(turn));
    },
    load: (round: number) => millisecondsOf(inRound(round).load),
  };
}
