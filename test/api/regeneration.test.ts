import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { followerOf } from "../customers/support.js";
import { allTurns, appendAll, contentsOf, newSession, useStack } from "../support/index.js";

const memory = useStack();

const REWOUND = { errorType: "InvalidInput", errorInfo: { reason: "REWOUND" } };

async function aMoment() {
  await sleep(3);
  const time = new Date().toISOString();
  await sleep(3);
  return time;
}

test("an edit of a message that is still queued keeps out all from it on, and lets in what came before", async () => {
  const bot = memory.orchestrator;
  const sessionId = await newSession(bot, { turns: [{ content: "stored" }] });
  const append = (turn: object) => appendAll(bot, sessionId, [turn]);
  const before = { content: "queued before", createdAt: await aMoment() };
  const message = { responseId: "m", content: "typo", createdAt: await aMoment() };
  const reply = { responseId: "its reply", role: "ASSISTANT", replyTo: "m", createdAt: await aMoment() };
  await append({ content: "stored after" });
  const after = { content: "queued after", createdAt: await aMoment() };

  await bot.rewindSession({ sessionId, fromResponseId: "m" });
  await append({ responseId: "m", content: "edited" });
  await append(before);
  for (const turn of [message, reply, after, message])
    await expect(append(turn)).rejects.toMatchObject(REWOUND);

  expect(contentsOf(await allTurns(bot, sessionId))).toEqual(["stored", "queued before", "edited"]);
  expect(await bot.session({ sessionId })).toMatchObject({ turnCount: 3 });
  expect(await memory.table.items(sessionId, "TURN")).toHaveLength(3);
});

test("what a queued message's rewind removes late also leaves the summaries and the customer's page", async () => {
  const bot = memory.orchestrator;
  const sessionId = await newSession(bot, { turns: [{ content: "stays" }] });
  const message = { responseId: "m", content: "typo", createdAt: await aMoment() };
  await appendAll(bot, sessionId, [{ content: "order A-7731" }]);
  await bot.rewindSession({ sessionId, fromResponseId: "m" });
  await appendAll(bot, sessionId, [{ responseId: "m", content: "edited" }]);
  const follower = followerOf(bot, sessionId);
  await follower.catchUp();
  await bot.putSummary({ sessionId, text: "About A-7731", throughTurnId: follower.turns.at(-1).id });

  await expect(appendAll(bot, sessionId, [message])).rejects.toMatchObject(REWOUND);
  expect(JSON.stringify(await memory.table.items(sessionId))).not.toContain("A-7731");
  expect(await follower.contents()).toEqual(["stays", "edited"]);
});

test("fromResponseId rewinds from a message that is stored after all", async () => {
  const bot = memory.orchestrator;
  const sessionId = await newSession(bot, { turns: [{ content: "stays" }, { responseId: "m" }, {}] });
  expect(await bot.rewindSession({ sessionId, fromResponseId: "m" })).toMatchObject({ turnCount: 1 });
  await expect(bot.rewindSession({ sessionId })).rejects.toMatchObject({ errorType: "InvalidInput" });
});

test("a redacted message's text does not return when it is rewound and sent again, however often", async () => {
  const bot = memory.orchestrator;
  const sessionId = await newSession(bot);
  const card = { sessionId, responseId: "m", role: "USER", content: "4111 1111 1111 1111" };
  const reply = { sessionId, responseId: "m:reply:1", role: "ASSISTANT", content: "Noted." };
  let { turn } = await bot.appendTurn(card);
  await memory.supervisor.redactTurn({ sessionId, turnId: turn.id });

  for (let round = 0; round < 2; round++) {
    await memory.supervisor.redactTurn({ sessionId, turnId: (await bot.appendTurn(reply)).turn.id });
    await bot.rewindSession({ sessionId, fromTurnId: turn.id });
    await expect(bot.appendTurn(card)).rejects.toMatchObject({ errorInfo: { reason: "REDACTED" } });
    const files = [{ id: "a".repeat(64), size: 1 }];
    expect(await bot.storeAttachments({ sessionId, responseId: "m", files })).toEqual([]);

    ({ turn } = await bot.appendTurn({ ...card, content: "", metadata: JSON.stringify(card.content) }));
    expect(turn).toMatchObject({ redacted: true, content: null, metadata: null });
    expect(await bot.appendTurn(card)).toMatchObject({ duplicate: true, turn });
  }
  expect((await bot.appendTurn(reply)).turn.content).toBe("Noted.");
  expect(JSON.stringify(await memory.table.items(sessionId))).not.toContain("4111 ");
});
