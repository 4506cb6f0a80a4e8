// The customer's side: how soon an agent's reply is in the browser's store, and what a page adds to an exchange.

import { randomUUID } from "node:crypto";
import { WebSocket } from "ws";
import type { LocalOutputs } from "../../../cli/local-stack.js";
import { MemoryClient } from "../../../client/index.js";
import { connect } from "../../../web-chat/browser/connect.js";
import type { ChatState } from "../../../web-chat/browser/types.js";
import { chatHandler } from "../../../web-chat/server/index.js";
import { browserOf } from "../../customers/support.js";
import { callersFor } from "../../support/caller.js";
import { startTestStack, type TestStack } from "../../support/stack.js";
import { LONE_TAB } from "../../web-chat/fixtures.js";
import { meter } from "../meter.js";
import { withStack } from "../processes.js";
import type { CustomerSide, Usage } from "../results.js";
import { millisecondsOf, race } from "../timing.js";
import { newScript } from "../turns.js";

const ROUNDS = 200;
const WARM_UP_ROUNDS = 10;
/** Too few turns for a summary to fall due. */
const METERED_EXCHANGES = 4;

/** The store of `connectChat` for a signed-in customer, run in Node, with its handler in the same process. */
async function openPage(outputs: LocalOutputs, respond: () => Promise<string>) {
  globalThis.WebSocket ??= WebSocket as never;
  const customerId = randomUUID();
  const memory = new MemoryClient({ outputs, metrics: false });
  const handler = chatHandler({ memory, identify: () => customerId, respond });
  let cookie = "";
  const send = async (url: string, init: RequestInit) => {
    const response = await handler(new Request(url, { ...init, headers: { ...init.headers, cookie } }));
    cookie = response.headers.get("set-cookie")?.split(";")[0] ?? cookie;
    return response;
  };
  const chat = connect({ endpoint: "https://shop.example.test/chat", fetch: send }, LONE_TAB);
  const until = (holds: (state: ChatState) => boolean) =>
    new Promise<void>((resolve) => {
      const look = () => {
        if (!holds(chat.getState())) return;
        stop();
        resolve();
      };
      const stop = chat.subscribe(look);
      look();
    });
  const sessionId = await chat.start();
  await until(({ connection }) => connection === "live");
  return {
    chat,
    sessionId,
    until,
    shows: (text: string) => until(({ messages }) => messages.at(-1)?.text === text),
  };
}

function timeReplies() {
  return withStack(async (outputs) => {
    const { orchestrator, agent } = callersFor(outputs);
    const { chat, sessionId, shows } = await openPage(outputs, async () => "Unused.");
    await orchestrator.requestHandoff({ sessionId, reason: "A benchmark" });
    await agent.claimHandoff({ sessionId });
    const script = newScript();
    const reply = () => {
      const { id, text } = script.next();
      return millisecondsOf(() =>
        Promise.all([agent.reply({ sessionId, responseId: id, content: text }), shows(text)]),
      );
    };
    await race(WARM_UP_ROUNDS, { reply });
    return (await race(ROUNDS, { reply }).finally(chat.close)).reply;
  });
}

async function withMeter<Result>(
  environment: Record<string, string>,
  work: (memory: TestStack) => Promise<Result>,
) {
  const memory = await startTestStack({ proxy: true, environment });
  return work(memory).finally(() => memory.stop());
}

async function usageOf(memory: TestStack, exchange: () => Promise<unknown>) {
  const { usage } = await meter(memory, async () => {
    for (let count = 0; count < METERED_EXCHANGES; count++) await exchange();
  });
  return usage;
}

async function withoutPage(memory: TestStack) {
  const client = new MemoryClient({ outputs: memory.outputs, metrics: false });
  const chat = await client.open({ customerId: randomUUID() });
  const script = newScript();
  return usageOf(memory, () => {
    const { id, text } = script.next();
    return chat.answer({ messageId: id, text }, () => script.next().text);
  });
}

/** The model and the customer are both slow enough that no two signals or reads are merged. */
async function withPage(memory: TestStack) {
  const script = newScript();
  const settle = async () => {
    for (let calls = -1; calls !== memory.proxy.calls.length;) {
      calls = memory.proxy.calls.length;
      await memory.stack.idle();
      await new Promise((resolve) => setTimeout(resolve, 500));
    }
  };
  const { chat, sessionId, until } = await openPage(memory.outputs, () =>
    settle().then(() => script.next().text),
  );
  const witness = await (await browserOf(memory, sessionId)).onChange({ sessionId });
  await settle();
  const usage = await usageOf(memory, async () => {
    const expected = chat.getState().messages.length + 2;
    chat.send(script.next().text);
    await until(({ messages }) => messages.filter(({ state }) => state === "sent").length === expected);
    await settle();
  });
  for (const listener of [chat, witness]) listener.close();
  return { usage, signals: witness.events.length };
}

export async function measureCustomer(): Promise<CustomerSide> {
  const before = await withMeter({ CUSTOMER_CHAT: "off" }, withoutPage);
  const { usage, signals } = await withMeter({}, withPage);
  const added = Object.keys(usage).map((unit) => [unit, (usage[unit] - before[unit]) / METERED_EXCHANGES]);
  return {
    added: Object.fromEntries(added) as Usage,
    signals: signals / METERED_EXCHANGES,
    replyToStore: await timeReplies(),
  };
}
