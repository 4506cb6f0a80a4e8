import { describe, expect, test } from "vitest";
import { hasSharedData, readConversations } from "../support/conversations.js";
import { faultsOfWindows, WINDOW_SIZES } from "./faults.js";

describe.skipIf(!hasSharedData)("all the real conversations (needs the shared data)", () => {
  test.each(WINDOW_SIZES)("every window of up to %i turns makes valid requests", (size) => {
    const conversations = readConversations();
    expect(conversations).toHaveLength(380);
    expect(faultsOfWindows(conversations, size)).toEqual([]);
  });
});
