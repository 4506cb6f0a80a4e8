// The turns of a tool loop, and what tests of answers share.

import { expect } from "vitest";
import { allTurns, type TestStack } from "../support/index.js";
import { down, swallowing } from "./support.js";

export const call = (...ids: string[]) => ({
  role: "ASSISTANT" as const,
  toolCalls: ids.map((id) => ({ id, name: "refund", arguments: `{"order":"${id}"}` })),
});
export const result = (id: string) => ({ role: "TOOL" as const, toolCallId: id, content: `result ${id}` });

/** A call, its result and a reply, each with `name` in it. */
export const loop = (name: string) => [call(name), result(name), `reply ${name}`];

/** The message's text is its id. */
export const begin = async (memory, ids: object, messageId = "q1") =>
  (await memory.open(ids)).begin({ messageId, text: messageId });

export const labelOf = ({ content, toolCalls, superseded }) =>
  `${superseded ? "superseded " : ""}${content ?? `call ${toolCalls?.map(({ id }) => id)}`}`;

export const transcript = async (stack: TestStack, { sessionId }) =>
  (await allTurns(stack.orchestrator, sessionId)).map(labelOf);

export async function claim(stack: TestStack, { sessionId }) {
  await stack.orchestrator.requestHandoff({ sessionId, reason: "Asked" });
  return stack.agent.claimHandoff({ sessionId });
}

export const promptOf = (exchange) => JSON.stringify(exchange.toOpenAI());

/** Keeps what a client queues from reaching the queue until `deliver`, which sends the last first. */
export function holdQueue(sqs) {
  const held: (() => Promise<unknown>)[] = [];
  sqs.fault = (forward, body) => {
    held.push(forward);
    return swallowing(forward, body);
  };
  return async function deliver() {
    for (const send of held.splice(0).reverse()) await send();
  };
}

/** Makes each save in an outage that then ends. They stay queued until the function that it gives is called. */
export async function saveInOutage({ api, sqs }, exchange, ...saves: unknown[]) {
  const deliver = holdQueue(sqs);
  api.fault = down;
  for (const turns of saves) expect(await exchange.save(turns)).toBe("queued");
  api.fault = undefined;
  return deliver;
}
