import { Hono } from "hono";
import type { MemoryClient } from "manga-memory/client";
import { chatHandler } from "manga-memory/server";
import { answer } from "./answer.js";
import type { Model } from "./model.js";

export function chatApp(memory: MemoryClient, model: Model): Hono {
  const handler = chatHandler({
    memory,
    // Everyone is a guest here. A shop gives the customer's id from its own sign-in.
    identify: () => undefined,
    respond: (exchange, { chat }) => answer(exchange, chat, model),
  });
  const app = new Hono();
  app.all("/chat/*", ({ req }) => handler(req.raw));
  return app;
}
