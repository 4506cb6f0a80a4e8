import { expect, test } from "vitest";
import { LiveSession } from "../../web-console/src/state/live-session.js";
import { allTurns, contentsOf, newSession, useStack } from "../support/index.js";

const memory = useStack();

test("a redaction whose event is lost shows at the next check, and a quiet check reads no turns", async () => {
  const bot = memory.orchestrator;
  const sessionId = await newSession(bot, { turns: [{ content: "Card 4111" }, { content: "Help" }] });
  let pagesRead = 0;
  const live = new LiveSession({
    overview: () => bot.context({ sessionId, maxTurns: 1 }),
    page: () => (pagesRead++, bot.turns({ sessionId, newestFirst: true })),
    replaced: async () => [],
    watch: () => () => undefined,
  });
  const shown = async () => (await live.check(), contentsOf(live.state.transcript?.turns ?? []));
  await live.check();
  expect(await shown()).toEqual(["Card 4111", "Help"]);

  await memory.privacy.redactTurn({ sessionId, turnId: (await allTurns(bot, sessionId))[0].id });
  expect(await shown()).toEqual([null, "Help"]);
  await live.check();
  expect(pagesRead).toBe(2);
});
