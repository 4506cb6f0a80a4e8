import { createServer } from "node:http";
import { Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import {
  AbstractChat,
  type DefaultChatTransport,
  lastAssistantMessageIsCompleteWithApprovalResponses as isApproved,
  type ToolSet,
  type UIMessage,
  validateUIMessages,
} from "ai";
import { MockLanguageModelV3 } from "ai/test";
import type { MemoryClient } from "manga-memory/client";
import { onTestFinished } from "vitest";
import { chatTransport } from "../../examples/ai-chat-browser.js";
import { chatRoute } from "../../examples/ai-chat-route.js";
import { listen, uniqueId } from "../support/index.js";

/** What `useChat` wraps, with its state in a plain object. */
class Browser extends AbstractChat<UIMessage> {
  constructor(id: string, transport: DefaultChatTransport<UIMessage>, messages: UIMessage[]) {
    const state = {
      status: "ready" as const,
      error: undefined,
      messages,
      pushMessage: (message: UIMessage) => void state.messages.push(structuredClone(message)),
      popMessage: () => void state.messages.pop(),
      replaceMessage: (at: number, message: UIMessage) =>
        void (state.messages[at] = structuredClone(message)),
      snapshot: structuredClone,
    };
    super({ id, transport, state, sendAutomaticallyWhen: isApproved });
  }
}

/** A function is awaited in the stream's place, with the call's abort signal. */
type Part = object | ((signal: AbortSignal) => Promise<unknown>);

export const says = (delta: string, type = "text", providerMetadata?: object) => [
  { type: `${type}-start`, id: type },
  { type: `${type}-delta`, id: type, delta },
  { type: `${type}-end`, id: type, providerMetadata },
];
export const calls = (toolCallId: string, toolName: string, input = {}) => ({
  type: "tool-call",
  toolCallId,
  toolName,
  input: JSON.stringify(input),
});
export const finishes = (unified: string, raw?: string) => ({
  type: "finish",
  finishReason: { unified, raw },
  usage: { inputTokens: {}, outputTokens: {} },
});
export const untilAborted = (signal: AbortSignal) =>
  new Promise((_, reject) => {
    signal.throwIfAborted();
    signal.addEventListener("abort", () => reject(signal.reason));
  });

async function* play(parts: Part[], signal: AbortSignal) {
  for (const part of parts) {
    if (typeof part === "function") await part(signal);
    else yield part;
  }
  if (!parts.some((part) => "finishReason" in part)) yield finishes("stop");
}

export const streamingModel = (partsFor: (prompt: unknown) => Part[] | Promise<Part[]>) =>
  new MockLanguageModelV3({
    doStream: async ({ prompt, abortSignal }) => {
      abortSignal?.throwIfAborted();
      return { stream: ReadableStream.from(play(await partsFor(prompt), abortSignal!)) } as never;
    },
  });

/** The example's route on loopback. Its model streams each of `steps` in turn, and then "ok". */
export async function serveChat(memory: MemoryClient, tools: ToolSet, ...steps: Part[][]) {
  const model = streamingModel(() => steps.shift() ?? says("ok"));
  const requestBytes: number[] = [];
  const route = chatRoute(memory, model, tools);
  const server = await listen(
    createServer(async (incoming, outgoing) => {
      const left = new AbortController();
      outgoing.on("close", () => left.abort());
      const { method, url, headers } = incoming;
      requestBytes.push(Number(headers["content-length"] ?? 0));
      const body = method === "GET" ? undefined : Readable.toWeb(incoming);
      const request = new Request(server.endpoint + url, {
        method,
        body,
        signal: left.signal,
        duplex: "half",
      });
      const response = await route(request, headers["x-customer"] as string);
      outgoing.writeHead(response.status, Object.fromEntries(response.headers));
      await pipeline(response.body ?? [], outgoing).catch(() => undefined);
    }),
  );
  onTestFinished(async () => void (await server.stop()));

  const [id, customerId] = [uniqueId(), uniqueId()];
  const send = (method: string, body?: object, customer = customerId) =>
    fetch(`${server.endpoint}/?id=${id}`, {
      method,
      headers: { "x-customer": customer },
      body: body && JSON.stringify({ id, ...body }),
    });
  const transport = chatTransport(server.endpoint, { "x-customer": customerId });
  const load = async () => validateUIMessages({ messages: await (await send("GET")).json(), tools });
  const reopen = async () => new Browser(id, transport, await load());
  return { id, customerId, model, requestBytes, send, load, reopen, browser: new Browser(id, transport, []) };
}

/** As JSON, and without the id of a reasoning part, which only tells the parts of one stream apart. */
export const shown = ({ messages }: { messages: UIMessage[] }) =>
  JSON.parse(JSON.stringify(messages), (_, value) =>
    value?.type === "reasoning" ? { ...value, id: undefined } : value,
  );

export const textsIn = (messages: UIMessage[]) =>
  messages.map(({ parts }) => parts.map((part) => (part.type === "text" ? part.text : "")).join(""));
