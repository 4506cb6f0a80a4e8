// POST message: stores what the customer wrote, and streams the bot's one reply to it.

import type { BeginInput, Chat } from "../../client/index.js";
import {
  type Answered,
  HEARTBEAT_MS,
  type ReplyEvent,
  type Requests,
  type SentMessage,
} from "../protocol.js";
import { missingFiles } from "./actions.js";
import type { ChatHandlerOptions } from "./options.js";
import { logError, Refusal, refusalOf, ShopError } from "./refusal.js";
import { chatOf, type Visit } from "./visit.js";

type Send = (event: ReplyEvent) => void;
type Respond = NonNullable<ChatHandlerOptions["respond"]>;

/** `work` runs to its end even if the browser leaves, so that a reload finds the reply. */
function streaming(work: (send: Send) => Promise<void>, { waitUntil }: ChatHandlerOptions): Response {
  const encoder = new TextEncoder();
  let isOpen = true;
  const body = new ReadableStream<Uint8Array>({
    start(stream) {
      const writeLine = (line: string): void => {
        if (isOpen) stream.enqueue(encoder.encode(`${line}\n`));
      };
      const heartbeat = setInterval(() => writeLine(""), HEARTBEAT_MS);
      const done = work((event) => writeLine(JSON.stringify(event))).finally(() => {
        clearInterval(heartbeat);
        if (isOpen) stream.close();
        isOpen = false;
      });
      waitUntil?.(done);
    },
    cancel: () => void (isOpen = false),
  });
  // nginx would hold the stream back until it ends.
  return new Response(body, {
    headers: { "content-type": "application/x-ndjson", "x-accel-buffering": "no" },
  });
}

async function checkUploaded(visit: Visit, sessionId: string, { id, files }: SentMessage): Promise<void> {
  const missing = files.length > 0 ? await missingFiles(visit, { sessionId, messageId: id, files }) : [];
  if (missing.length > 0) throw new Refusal("invalid", "A message names a file that has not been uploaded.");
}

async function answer(
  visit: Visit,
  chat: Chat,
  message: BeginInput,
  respond: Respond,
  send: Send,
): Promise<Answered> {
  const { reply, previousReply, notice } = await chat.answer(message, async (exchange) => {
    const write = (text: string | null | undefined): void => {
      if (!text) return;
      exchange.show(text);
      send({ type: "text", text });
    };
    try {
      return await respond(exchange, {
        chat,
        customerId: visit.customer?.customerId,
        request: visit.request,
        write,
      });
    } catch (cause) {
      throw new ShopError("respond failed", { cause });
    }
  });
  return { type: "done", reply: reply ?? previousReply ?? null, forgetful: notice !== undefined };
}

export async function message(
  visit: Visit,
  body: Requests["message"],
  options: ChatHandlerOptions,
): Promise<Response> {
  const { respond, onError = logError } = options;
  if (!respond)
    throw new Refusal("invalid", "This handler takes no messages, since it has no `respond`.", 404);
  const chat = await chatOf(visit, body);
  await Promise.all(body.messages.map((sent) => checkUploaded(visit, chat.sessionId, sent)));

  return streaming(async (send) => {
    try {
      for (const sent of body.messages) {
        const input = {
          messageId: sent.id,
          text: sent.text || undefined,
          attachments: sent.files,
          pageContext: body.pageContext,
        };
        if (sent === body.messages.at(-1)) send(await answer(visit, chat, input, respond, send));
        else await chat.begin(input);
      }
    } catch (error) {
      send(refusalOf(error, onError).body);
    }
  }, options);
}
