import { describe, expect, test } from "vitest";
import { hasSharedData, readConversations, useStack } from "../support/index.js";
import { replay } from "./prompts/replay.js";
import { samplesOf } from "./prompts/samples.js";
import { ourSide, wholeHistory } from "./prompts/sides.js";
import { tokenTargets } from "./report/prompts.js";

describe.skipIf(!hasSharedData)("on the public conversations, which must be beside the checkout", () => {
  const memory = useStack();

  test.each(hasSharedData ? samplesOf(readConversations()) : [])(
    "$name: the default window's history tokens are within their target",
    async (sample) => {
      const ours = await replay(memory, ourSide(memory.outputs), sample);
      const whole = await replay(memory, wholeHistory, sample);
      const [{ ratio, limit }] = tokenTargets([ours, whole]);
      expect(ours.modelCalls).toBe(whole.modelCalls);
      expect(ratio).toBeLessThanOrEqual(limit);
    },
  );
});
