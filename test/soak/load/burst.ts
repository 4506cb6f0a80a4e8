// A customer asks for a refund in several messages at once, and some of them are delivered twice.

import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { Exchange } from "../../../client/index.js";
import { type Burst, type SentTurn, type SessionRecord, tagFor, tagOf, tagsIn } from "../ledger.js";
import { openChat } from "./exchange.js";
import { say, typeOf, type World } from "./world.js";

const GAP_MS = [0, 250] as const;
const TOOL_MS = [10, 300] as const;
/** Holds the whole burst, whatever is summarised meanwhile. */
const WIDE = { maxTurns: 30 };

export async function burst(world: World, session: SessionRecord, isInOutage: boolean) {
  const { random } = world;
  const messages = Array.from({ length: random.between(2, 4) }, (_, nth) =>
    say(session, `burst${nth}`, "USER", { isInBurst: true }),
  );
  const record: Burst = (session.burst = { toolRuns: 0, metOutage: false, failures: 0, replies: [] });

  /** The model refunds unless its prompt has the refund's result. Gives the messages that it read. */
  async function respond(exchange: Exchange, message: SentTurn) {
    record.metOutage ||= exchange.degraded || exchange.saved === "queued";
    const tags = tagsIn(exchange.toOpenAI());
    const id = randomUUID().slice(0, 8);
    const save = async (turn: object) => {
      const saved = await exchange.save(turn);
      record.metOutage ||= saved === "queued";
    };
    if (![...tags].some((tag) => tag.includes("(refunded."))) {
      await save({ role: "ASSISTANT", toolCalls: [{ id, name: "refund", arguments: "{}" }] });
      record.toolRuns++;
      await sleep(random.between(...TOOL_MS));
      await save({ role: "TOOL", toolCallId: id, content: tagFor(session.sessionId, `refunded.${id}`) });
    }
    await save({ role: "ASSISTANT", content: tagFor(session.sessionId, `${message.responseId}.${id}`) });
    return messages.filter((each) => tags.has(tagOf(each))).map(({ responseId }) => responseId);
  }

  async function handle(message: SentTurn) {
    const { responseId: messageId, content: text } = message;
    const chat = await openChat(world, session, WIDE);
    let covers: string[] = [];
    const { reply } = await chat
      .answer({ messageId, text }, async (exchange) => {
        covers = await respond(exchange, message);
      })
      .catch((error: unknown) => {
        record.metOutage ||= typeOf(error) === "Unavailable";
        record.failures++;
        throw error;
      });
    // It is stored or queued, and `answer` does not say which.
    message.outcome = "queued";
    if (reply !== undefined) record.replies.push({ messageId, content: reply, covers });
  }

  let delay = 0;
  const deliveries = messages.flatMap((message) => (random.chance(0.3) ? [message, message] : [message]));
  await world.inOutage(session, isInOutage ? 1 : 0, () =>
    Promise.all(
      deliveries.map(async (message) => {
        await sleep((delay += random.chance(0.4) ? 0 : random.between(...GAP_MS)));
        await world.insist(() => handle(message));
      }),
    ),
  );
  world.tally[record.metOutage ? "bursts in an outage" : "bursts outside an outage"]++;
}
