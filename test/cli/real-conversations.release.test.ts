import { describe } from "vitest";
import { hasSharedData, readConversations } from "../support/conversations.js";
import { testRoundTrip } from "./real-conversations.js";

describe.skipIf(!hasSharedData)("all the public conversations (skipped without ../shared/data)", () => {
  testRoundTrip(hasSharedData ? readConversations() : []);
});
