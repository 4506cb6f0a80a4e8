import { describe } from "vitest";
import { hasSharedData, sampleConversations } from "../support/conversations.js";
import { testRoundTrip } from "./real-conversations.js";

describe.skipIf(!hasSharedData)(
  "a sample of the public conversations (skipped without ../shared/data)",
  () => {
    testRoundTrip(hasSharedData ? sampleConversations() : []);
  },
);
