import { describe, expect, test } from "vitest";
import { hasSharedData, readConversations } from "../support/conversations.js";
import { testConversations } from "./real-conversations.js";

describe.skipIf(!hasSharedData)("all the public conversations (skipped without ../shared/data)", () => {
  test("are 380", () => {
    expect(readConversations()).toHaveLength(380);
  });

  testConversations(hasSharedData ? readConversations() : []);
});
