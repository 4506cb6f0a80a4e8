// The demo shop's server: `chatHandler`, with a bot that follows a script.

import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "cookie";
import { type Exchange, MemoryClient } from "../../client/index.js";
import { chatHandler, type Responding } from "../../web-chat/server/index.js";

/** Slow enough to see a reply stream, and to type on during one. */
const WORD_MS = 35;
const QUOTED_LENGTH = 80;
const ASKS_FOR_A_PERSON = /\b(person|human|agent|someone)\b|担当者|オペレーター/i;
const ASKS_FOR_STOCK = /\b(stock|price|volumes?)\b|在庫/i;
const STOCK = `Here is what we have this week:

| Title | Price | Stock |
| --- | --- | --- |
| **Moon Courier 7** | $11.99 | 4 left |
| **Harbor of Cats 3** | $9.99 | 12 left |
| **Midnight Ramen 12** | $10.99 | Friday |`;

async function replyTo({ context }: Exchange, chat: Responding["chat"]): Promise<string> {
  const isFromCustomer = context.turns.map(({ role }) => role === "USER");
  const unanswered = context.turns.slice(isFromCustomer.lastIndexOf(false) + 1);
  const asked = unanswered.map(({ content }) => content).join("\n");
  if (ASKS_FOR_A_PERSON.test(asked)) {
    await chat.requestHandoff({ reason: "The customer asked for a person" });
    return "Of course. I’ve asked a person to join us.";
  }
  if (unanswered.some(({ attachments }) => attachments)) return "Thank you, I have your file.";
  if (ASKS_FOR_STOCK.test(asked)) return STOCK;
  const earlier = context.turns
    .filter((_, index) => isFromCustomer[index])
    .at(-unanswered.length - 1)?.content;
  const offer = "Ask me what is **in stock**, or ask for **a person**.";
  if (!earlier) return `I’m a stand-in for your bot. ${offer}`;
  return `Noted. Before that you said “${Array.from(earlier).slice(0, QUOTED_LENGTH).join("")}”. ${offer}`;
}

export function demoShop(outputs: object): (request: Request) => Promise<Response> {
  return chatHandler({
    memory: new MemoryClient({ outputs, metrics: false }),
    // A real shop checks its own sign-in here.
    identify: ({ headers }) => parse(headers.get("cookie") ?? "")["shop-customer"],
    async respond(exchange, { chat, write }) {
      const reply = await replyTo(exchange, chat);
      for (const word of reply.split(/(?<= )/)) {
        write(word);
        await sleep(WORD_MS);
      }
      return reply;
    },
  });
}
