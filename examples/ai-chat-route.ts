import { createUIMessageStreamResponse, type LanguageModel, stepCountIs, streamText, type ToolSet } from "ai";
import { annotateUIMessage, beginUIAnswer, loadUIMessages, saveSteps, toModelPrompt } from "manga-memory/ai";
import { type Chat, isMemoryError, type MemoryClient } from "manga-memory/client";
import { z } from "zod";

/** `customerId` comes from your own sign-in, never from the request's body. A guest has none. */
export type Route = (request: Request, customerId: string | undefined) => Promise<Response>;

const system = "You help the customers of a manga shop.";
const Session = z.looseObject({ id: z.string().min(1) });
/** Nothing but its id guards a guest's session, and the id that `useChat` makes comes from `Math.random`. */
const GuestSession = z.looseObject({ id: z.uuidv4("A guest's id must come from crypto.randomUUID().") });
const Vote = z.object({ messageId: z.string(), vote: z.enum(["up", "down"]) });

export function chatRoute(memory: MemoryClient, model: LanguageModel, tools: ToolSet): Route {
  async function answer(chat: Chat, body: unknown, signal: AbortSignal): Promise<Response> {
    const { exchange, replay, streamOptions } = await beginUIAnswer(memory, chat, body, { tools });
    if (replay) return createUIMessageStreamResponse({ stream: replay });
    const result = streamText({
      model,
      tools,
      stopWhen: stepCountIs(5),
      ...toModelPrompt(exchange.context, { model, system }),
      ...saveSteps(exchange, signal),
      // The SDK would log the whole error, which can quote the conversation.
      onError: ({ error }) => console.error("No answer:", error instanceof Error && error.name),
    });
    // Reads to the end even if the browser has left, so that what it saw is saved.
    void result.consumeStream();
    return result.toUIMessageStreamResponse(streamOptions);
  }

  const route: Route = async (request, customerId) => {
    const query = Object.fromEntries(new URL(request.url).searchParams);
    const sent: unknown = request.method === "GET" ? query : await request.json().catch(() => null);
    const body = (customerId ? Session : GuestSession).parse(sent);
    const chat = await memory.open({ sessionId: body.id, customerId });
    if (request.method === "GET") return Response.json(await loadUIMessages(memory, chat, { tools }));
    if (request.method === "POST") return answer(chat, body, request.signal);
    const { messageId, vote } = Vote.parse(body);
    await annotateUIMessage(memory, chat, messageId, { vote });
    return new Response(null, { status: 204 });
  };

  return (request, customerId) =>
    route(request, customerId).catch((error: unknown) => {
      if (error instanceof z.ZodError) return new Response(z.prettifyError(error), { status: 400 });
      if (!isMemoryError(error)) throw error;
      return new Response(error.message, { status: error.errorType === "Unavailable" ? 503 : 400 });
    });
}
