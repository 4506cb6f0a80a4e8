import { expect, test } from "vitest";
import { isRetryOf } from "../../lambda/turns/retry.js";
import { replyToOf } from "../../model/reply-to.js";

const REPLY = { role: "ASSISTANT", content: "Done.", reply_to: "m", answer_id: "run1" };
const CALL = { ...REPLY, tool_calls: [{ id: "c1", name: "refund", arguments: "{}" }] };

test.each([
  ["another run's same words", REPLY, { answer_id: "run2" }, true],
  ["the same words to another message", REPLY, { reply_to: "other" }, false],
  ["a reply from a client that sends no replyTo", REPLY, { reply_to: undefined }, true],
  ["another run's same call", CALL, { answer_id: "run2" }, false],
  ["a call that has been marked since", { ...CALL, withheld: true }, { withheld: undefined }, true],
  // A conflict would have its sender keep the text for the record, under another id.
  ["another run's copy of a redacted reply", { ...REPLY, redacted: true }, { answer_id: "run2" }, true],
  ["another run's call, where a redacted one is", { ...CALL, redacted: true }, { answer_id: "run2" }, false],
])("whether %s is a retry", (_, stored, change, isRetry) => {
  expect(isRetryOf(stored, { ...stored, ...change })).toBe(isRetry);
});

test.each([
  [{ responseId: "m:reply:12", role: "TOOL" }, "m"],
  [{ responseId: "m:reply:1:reply:2", role: "ASSISTANT" }, "m:reply:1"],
  [{ responseId: "m:reply:1", role: "ASSISTANT", replyTo: "other" }, "other"],
  [{ responseId: "m:reply:1", role: "USER" }, undefined],
  [{ responseId: "m:reply:", role: "ASSISTANT" }, undefined],
  [{ responseId: "m:reply:x", role: "ASSISTANT" }, undefined],
  [{ responseId: ":reply:1", role: "ASSISTANT" }, undefined],
])("%j answers %s", (turn, messageId) => {
  expect(replyToOf(turn)).toBe(messageId);
});
