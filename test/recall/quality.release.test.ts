import { describe, expect, test } from "vitest";
import { answersFound, hasLongConversations, longConversations } from "./measure.js";

describe.skipIf(!hasLongConversations)("on the long conversations, which must be beside the checkout", () => {
  test("850 tokens hold 80% of the held-out answers", () => {
    expect(answersFound(longConversations("held out")).share).toBeGreaterThanOrEqual(0.8);
  });
});
