import { expect, test } from "vitest";
import { STARTING_FRESH } from "../../client/exchange/notice.js";
import { png } from "../attachments/samples.js";
import { deadLetters, drained, newIds, storedTexts } from "../client/support.js";
import { useStack } from "../support/index.js";
import { begin, replyOf } from "./thin-client.js";

const stack = useStack({ proxy: true });

const messageOf = (more = {}) => ({
  ...newIds(),
  messageId: "m1",
  text: "Refund A-1",
  format: "ANTHROPIC",
  ...more,
});
const call = {
  type: "message",
  role: "assistant",
  content: [
    { type: "thinking", thinking: "Refund it.", signature: "c2lnbmVk" },
    { type: "tool_use", id: "c1", name: "refund", input: {} },
  ],
};
const result = { type: "tool_result", tool_use_id: "c1", content: "Refunded." };
const typesIn = ({ messages }) => messages.map(({ content }) => content.map(({ type }) => type).join());
const cold = () => stack.stack.retireInstances(/FunctionsExchange/);

test("with the table down from the start, a tool loop runs, repeats double nothing, and all is stored later", async () => {
  const message = messageOf({ messageId: "m2" });
  await (await begin(stack.orchestrator, { ...message, messageId: "m1", text: "Earlier" })).save("Yes.");
  const outage = stack.proxy.goDown();

  // The instance has just served this session, and has kept none of it.
  await begin(stack.orchestrator, message);
  const exchange = await begin(stack.orchestrator, message);
  expect(exchange.begun).toMatchObject({ needsAnswer: true, degraded: true, saved: "QUEUED" });
  expect(exchange.begun.prompt).not.toContain("Earlier");
  for (const reply of [call, result, "Done."]) {
    if (reply === "Done.")
      expect(typesIn(await exchange.prompt())).toEqual(["text", "thinking,tool_use", "tool_result"]);
    await cold();
    await stack.orchestrator.saveReply({ exchange: exchange.latest().exchange, ...replyOf(reply) });
    expect(await exchange.save(reply)).toMatchObject({ saved: "QUEUED", notice: STARTING_FRESH });
  }
  expect(exchange.latest().finalText).toBe("Done.");

  outage.remove();
  await drained(stack);
  expect(await storedTexts(stack, message.sessionId)).toEqual([
    "Earlier",
    "Yes.",
    "Refund A-1",
    null,
    "Refunded.",
    "Done.",
  ]);
  expect(deadLetters(stack)).toEqual([]);
}, 240_000);

test("an outage in the middle leaves the photo in the prompt, and the reasoning that is bound to it", async () => {
  const message = messageOf();
  const exchange = await begin(stack.orchestrator, { ...message, attachments: [png()] });
  const outage = stack.proxy.goDown();
  await cold();
  await exchange.save(call);
  await exchange.save(result);
  expect(typesIn(await exchange.prompt())).toEqual(["image,text", "thinking,tool_use", "tool_result"]);

  // With the bucket down too the photo is gone, so the signature would no longer hold.
  stack.faults.s3 = true;
  const { prompt } = await stack.orchestrator.saveReply({ exchange: exchange.latest().exchange });
  expect(prompt).not.toMatch(/"image"|"thinking"/);
  expect(prompt).toContain("Refunded.");

  expect(await exchange.save("Done.")).toMatchObject({ saved: "QUEUED", finalText: "Done." });
  outage.remove();
  await drained(stack);
  expect(await storedTexts(stack, message.sessionId)).toEqual(["Refund A-1", null, "Refunded.", "Done."]);
}, 240_000);

test("an instance that has met an outage still tells a later save that it is overtaken", async () => {
  const message = messageOf();
  const first = await begin(stack.orchestrator, message);
  await begin(stack.orchestrator, { ...message, messageId: "m2" });
  const outage = stack.proxy.goDown();
  // Enough to open its circuit breaker.
  for (let count = 0; count < 5; count++) await begin(stack.orchestrator, messageOf());
  outage.remove();

  await expect(first.save(call)).rejects.toMatchObject({ errorType: "Overtaken" });
  await cold();
  await drained(stack);
}, 240_000);

test("an exchange whose session expires moves to a new one, though its photo cannot", async () => {
  const message = messageOf();
  const exchange = await begin(stack.orchestrator, { ...message, attachments: [png()] });
  await stack.table.expire(message.sessionId);

  expect(await exchange.save("Done.")).toMatchObject({
    finalText: "Done.",
    notice: expect.stringContaining("expired"),
  });
  expect(await storedTexts(stack, message.sessionId)).toEqual(["Refund A-1", "Done."]);
});
