// The tokens and units of public conversations, played through each store. They do not depend on the machine.

import type { Conversation } from "../../support/conversations.js";
import { startTestStack } from "../../support/stack.js";
import { replay } from "../prompts/replay.js";
import { samplesOf } from "../prompts/samples.js";
import { ourSide, peerSide, wholeHistory } from "../prompts/sides.js";
import { allPeers } from "../stores/all.js";

export async function measurePrompts(conversations: Conversation[]) {
  // As the construct is by default. The part `customer` counts what signals add.
  const memory = await startTestStack({ proxy: true, environment: { CUSTOMER_CHAT: "off" } });
  try {
    const { outputs } = memory;
    const peers = (await allPeers(outputs)).map(peerSide);
    const sides = [ourSide(outputs), ourSide(outputs, "sliding"), wholeHistory, ...peers];
    const replays = [];
    for (const sample of samplesOf(conversations)) {
      console.error(`  ${sample.name}`);
      for (const side of sides) replays.push(await replay(memory, side, sample));
    }
    return replays;
  } finally {
    await memory.stop();
  }
}
