// guide-1.1/ holds the bot and the scripted model of that release's guide, word for word.

import { MemoryClient } from "manga-memory/client";
import { expect, test } from "vitest";
import { PATIENT } from "../client/support.js";
import { useStack } from "../support/index.js";
import { answer } from "./guide-1.1/bot.mjs";

const stack = useStack();

test("the bot of the 1.1 guide still holds its dialogue, and is silent after a claim", async () => {
  const memory = new MemoryClient({ outputs: stack.outputs, metrics: false, deadlineMs: PATIENT });
  const chat = await memory.open({ customerId: "me", window: "stable" });

  expect(await answer(chat, "m1", "Is Monster in stock?")).toBe("We have 4 copies of Monster.");
  expect(await answer(chat, "m1", "Is Monster in stock?")).toBe("We have 4 copies of Monster.");
  expect(await answer(chat, "m2", "What did I ask?")).toBe("You first said: Is Monster in stock?");
  expect(await answer(chat, "m3", "I want a person.")).toBe("A person will join shortly.");
  await stack.agent.claimHandoff({ sessionId: chat.sessionId });
  expect(await answer(chat, "m4", "Is Monster in stock?")).toBeUndefined();
});
