// Begins the exchange that a request of `useChat` asks for: a new message, an edit, a regeneration or an approval.

import type { UIMessage, UIMessageChunk, UIMessageStreamOptions } from "ai";
import type { AttachmentInput } from "../../../model/api.js";
import { HANDED_OFF } from "../../../model/errors.js";
import { checkFiles } from "../../attachments/files.js";
import { bytesOf, filesOf, unstored, withBytes } from "../../attachments/held.js";
import { checkTurn } from "../../checks.js";
import { isSessionGone } from "../../errors.js";
import { replyId } from "../../exchange/answer.js";
import type { NamedTurn } from "../../exchange/types.js";
import { type Chat, type Exchange, type MemoryClient, MemoryError, type Turn } from "../../index.js";
import { type Fields, inlineFileIn, inputText } from "../../prompt/index.js";
import type { UIMetadata } from "./ui-messages.js";
import { defined, HIDDEN_ERROR, partsOfAnswer, type UIOptions } from "./ui-parts.js";
import { decisionsIn, readRequest, refuse, type UIRequest } from "./ui-request.js";

export interface UIAnswer {
  readonly exchange: Exchange;
  /** If the model must not be called, what to send instead: the reply that the message had before, or nothing. */
  readonly replay?: ReadableStream<UIMessageChunk>;
  /** For `toUIMessageStreamResponse`. The stream then shows what a reload does. */
  readonly streamOptions: UIMessageStreamOptions<UIMessage<UIMetadata>>;
}

const FILE_NOT_KEPT = "We could not keep a file that you sent. Please send it again.";

function replayOf(id: string, text: string | undefined, messageMetadata?: UIMetadata): UIMessageChunk[] {
  const start = { type: "start", messageId: id, messageMetadata } as const;
  if (text === undefined) return [...(messageMetadata ? [start] : []), { type: "finish" }];
  const [open, close] = [{ type: "text-start", id } as const, { type: "text-end", id } as const];
  return [start, open, { type: "text-delta", id, delta: text }, close, { type: "finish" }];
}

/** An approved call with no result may be running for another request, and must not run twice. */
function canGoOn({ needsAnswer, answer }: Exchange, isJustApproved: boolean): boolean {
  const states = partsOfAnswer(answer).map(({ state }) => state);
  const mayBeRunning = !isJustApproved && states.includes("approval-responded");
  return needsAnswer && !mayBeRunning && !states.includes("approval-requested");
}

function answerOf(exchange: Exchange, callsModel: boolean, options: UIOptions): UIAnswer {
  const id = replyId(exchange.messageId, 1);
  const aboutFiles = exchange.filesNotKept.length > 0 && FILE_NOT_KEPT;
  // Asked again at the end, since a session can expire while the model is writing.
  const metadata = (blocked?: true): UIMetadata | undefined => {
    const notice = [exchange.notice, aboutFiles].filter(Boolean).join(" ");
    return notice || blocked ? defined({ notice: notice || undefined, blocked }) : undefined;
  };
  return {
    exchange,
    replay: callsModel ? undefined : ReadableStream.from(replayOf(id, exchange.previousReply, metadata())),
    streamOptions: {
      originalMessages: [],
      generateMessageId: () => id,
      sendSources: true,
      sendReasoning: options.sendReasoning ?? false,
      redactToolErrors: !options.sendToolErrors,
      onError: () => HIDDEN_ERROR,
      messageMetadata: ({ part }) => {
        if (part.type === "start") return metadata();
        return part.type === "finish"
          ? metadata(part.finishReason === "content-filter" || undefined)
          : undefined;
      },
    },
  };
}

function storedTurn(memory: MemoryClient, { sessionId }: Chat, responseId: string): Promise<Turn | null> {
  return memory.turn({ sessionId, responseId }).catch((error: unknown) => {
    if (isSessionGone(error)) return null;
    throw error;
  });
}

/** A stored message as a redelivery of it. */
function again({ responseId, role, content, metadata, native, attachments }: Turn): NamedTurn {
  return {
    responseId,
    role,
    content: attachments ? content : (content ?? ""),
    metadata,
    native,
    attachments,
  };
}

function messageOf(responseId: string, parts: Fields[], kept: AttachmentInput[] = []): NamedTurn {
  const files = [...kept, ...checkFiles(parts.flatMap((part) => inlineFileIn(part) ?? [])).map(unstored)];
  return {
    responseId,
    role: "USER",
    content: inputText(parts),
    attachments: files.length > 0 ? files : undefined,
  };
}

/** What takes the place of a stored message. A rewind deletes its files, so they are read first. */
async function replacing(
  memory: MemoryClient,
  chat: Chat,
  stored: Turn,
  request: UIRequest,
): Promise<NamedTurn> {
  const { kind, id: responseId, parts } = request;
  if (stored.role !== "USER") refuse("messages", "must name a message of the customer's");
  // The browser still has the text that was removed.
  if (stored.redacted && kind === "edit")
    refuse("messages", "names a message that was removed. Send a new one");
  if (stored.redacted) return again(stored);

  const refs = filesOf(stored).map(({ id }) => ({ responseId, id }));
  const bytes = refs.length > 0 ? await memory.downloadFiles({ sessionId: chat.sessionId, files: refs }) : [];
  const files = filesOf(stored).map((file, at) =>
    withBytes({ ...file, notKept: file.notKept ?? "MISSING" }, bytes[at]),
  );
  if (kind === "edit") {
    // After a reload, the browser has only links, which hold their files' ids.
    const links = ({ url }: Fields, { id }: AttachmentInput): boolean => String(url).includes(id);
    const others = parts.filter((part) => !files.some((file) => links(part, file)));
    return messageOf(
      responseId,
      others,
      files.filter((file) => parts.some((part) => links(part, file))),
    );
  }
  // Only the browser has the bytes of a file that an outage kept out.
  const sent = filesOf(messageOf(responseId, parts));
  const attachments = files.map((file) =>
    bytesOf(file) ? file : (sent.find(({ id }) => id === file.id) ?? file),
  );
  return { ...again(stored), ...(attachments.length > 0 && { attachments }) };
}

async function beginMessage(memory: MemoryClient, chat: Chat, request: UIRequest): Promise<Exchange> {
  if (request.kind === "send") return chat.beginWith(messageOf(request.id, request.parts));
  const stored = await storedTurn(memory, chat, request.id);
  const message = stored
    ? await replacing(memory, chat, stored, request)
    : messageOf(request.id, request.parts);
  // Before the rewind, which cannot be undone.
  checkTurn(message);
  await chat.rewind(request.id).catch((error: unknown) => {
    if (!isSessionGone(error)) throw error;
  });
  return chat.beginWith(message);
}

/** Give it the parsed body of the request. Only its last message is read. */
export async function beginUIAnswer(
  memory: MemoryClient,
  chat: Chat,
  body: unknown,
  options: UIOptions = {},
): Promise<UIAnswer> {
  const request = readRequest(body);
  if (request.kind !== "continue") {
    const exchange = await beginMessage(memory, chat, request);
    return answerOf(exchange, canGoOn(exchange, false), options);
  }

  // These are errors, since after an empty stream `sendAutomaticallyWhen` would send the same again, for ever.
  const messageId = (await storedTurn(memory, chat, request.id))?.replyTo;
  const message = messageId ? await storedTurn(memory, chat, messageId) : null;
  if (!message) refuse("messages", "must end with the customer's message, or with a stored reply to one");
  const exchange = await chat.beginWith(again(message));
  if (exchange.withAgent) throw new MemoryError(HANDED_OFF);
  const decisions = exchange.needsAnswer
    ? decisionsIn(request.parts, partsOfAnswer(exchange.answer), options.tools ?? {})
    : [];
  if (decisions.length > 0) await exchange.save(decisions);
  const callsModel = canGoOn(exchange, decisions.length > 0);
  if (callsModel || decisions.length > 0) return answerOf(exchange, callsModel, options);
  return refuse("messages", "ends with a reply that waits for nothing in it. Reload the conversation");
}
