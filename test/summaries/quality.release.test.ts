import { describe, expect, test } from "vitest";
import { hasSharedData, newSession, readConversations, turnsOf, useStack } from "../support/index.js";
import { halfOf, messagesOf, recallOf, rollingSummaries } from "./measure.js";
import { converse, summaryOf } from "./support.js";

describe.skipIf(!hasSharedData)("on the public conversations, which must be beside the checkout", () => {
  const memory = useStack();

  test.each(["tuning", "held out"] as const)(
    "the %s half keeps nine facts in ten, and eight in each set",
    (half) => {
      const rows = recallOf(halfOf(half));
      expect(rows).toHaveLength(5);
      for (const { source, share } of rows) {
        expect(share, source).toBeGreaterThanOrEqual(source === "all" ? 0.9 : 0.8);
      }
    },
  );

  test("every summary is within 40% of what it covers, at least 512 bytes and at most 2,048", () => {
    for (const { text, coveredBytes } of readConversations().map(messagesOf).flatMap(rollingSummaries)) {
      expect(Buffer.byteLength(text)).toBeLessThanOrEqual(Math.min(2048, Math.max(512, 0.4 * coveredBytes)));
    }
  });

  test.each(["abcd", "jmultiwoz", "sgd", "taubench"])(
    "the API writes the summary that is measured, on %s",
    async (set) => {
      const conversation = readConversations().find(
        ({ source, messages }) => source === set && messages.length >= 18,
      )!;
      const sessionId = await newSession(memory.orchestrator);
      await converse(memory, sessionId, turnsOf(conversation));

      const { text, turnCount } = rollingSummaries(messagesOf(conversation)).at(-1)!;
      expect(await summaryOf(memory, sessionId)).toMatchObject({ text, turnCount });
    },
  );
});
