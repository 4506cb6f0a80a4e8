// A text exchange through `beginExchange` and `saveReply`, beside the same exchange through the client.

import { randomUUID } from "node:crypto";
import type { LocalOutputs } from "../../../cli/local-stack.js";
import { MemoryClient } from "../../../dist/esm/client.js";
import { answer } from "../../exchange/thin-client.js";
import { callersFor } from "../../support/caller.js";
import { startTestStack } from "../../support/stack.js";
import { meter } from "../meter.js";
import { withStack } from "../processes.js";
import type { OverGraphql, Way, WayCost } from "../results.js";
import { millisecondsOf, race } from "../timing.js";
import { newScript } from "../turns.js";

/** Enough for the window's first step, and then as many as lie between two steps. */
const WARM_UP_EXCHANGES = 20;
const METERED_EXCHANGES = 15;
const ROUNDS = 10 * METERED_EXCHANGES;

/** Each has a signed-in customer's session of its own, and makes an OpenAI prompt for every reply. */
function waysTo(outputs: LocalOutputs) {
  const memory = new MemoryClient({ outputs, metrics: false });
  const { orchestrator } = callersFor(outputs);
  const counted = { calls: 0 };
  const counting = (field: "beginExchange" | "saveReply") => (args: object) => {
    counted.calls++;
    return orchestrator[field](args);
  };
  const api = { beginExchange: counting("beginExchange"), saveReply: counting("saveReply") };

  function conversation(
    exchange: (ids: object, message: object, reply: string) => Promise<{ reply?: string }>,
  ) {
    const ids = { sessionId: randomUUID(), customerId: randomUUID() };
    const script = newScript();
    return async () => {
      const [{ id, text }, { text: reply }] = [script.next(), script.next()];
      if ((await exchange(ids, { messageId: id, text }, reply)).reply !== reply)
        throw new Error("The exchange gave no reply.");
    };
  }
  const ways: Record<Way, () => Promise<void>> = {
    client: conversation(async (ids, message, reply) =>
      (await memory.open(ids)).answer(message as never, (exchange) => exchange.toOpenAI() && reply),
    ),
    graphql: conversation((ids, message, reply) =>
      answer(api as never, { ...ids, ...message, format: "OPENAI" }, (exchange) =>
        exchange.prompt().then(() => exchange.save(reply)),
      ),
    ),
  };
  return { ways, counted };
}

async function countCosts() {
  // As the construct is by default.
  const memory = await startTestStack({ proxy: true, environment: { CUSTOMER_CHAT: "off" } });
  try {
    const { ways, counted } = waysTo(memory.outputs);
    const costs = {} as Record<Way, WayCost>;
    for (const [way, exchange] of Object.entries(ways)) {
      const repeat = async (times: number) => {
        for (let count = 0; count < times; count++) await exchange().then(() => memory.stack.idle());
      };
      await repeat(WARM_UP_EXCHANGES);
      counted.calls = 0;
      const { usage, summaries } = await meter(memory, () => repeat(METERED_EXCHANGES));
      costs[way] = { ...usage, summaries, exchanges: METERED_EXCHANGES, exchangeCalls: counted.calls };
    }
    return costs;
  } finally {
    await memory.stop();
  }
}

function timeExchanges() {
  return withStack(async (outputs) => {
    const { client, graphql } = waysTo(outputs).ways;
    const trials = { client: () => millisecondsOf(client), graphql: () => millisecondsOf(graphql) };
    await race(WARM_UP_EXCHANGES, trials);
    return race(ROUNDS, trials);
  });
}

export async function measureGraphql(): Promise<OverGraphql> {
  return { costs: await countCosts(), milliseconds: await timeExchanges() };
}
