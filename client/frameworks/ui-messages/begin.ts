// Begins the exchange that a request of `useChat` asks for: a new message, an edit, a regeneration or an approval.

import type { UIMessage, UIMessageChunk, UIMessageStreamOptions } from "ai";
import { HANDED_OFF } from "../../../model/errors.js";
import { checkFiles } from "../../attachments/files.js";
import { filesOf, unstored, withBytes } from "../../attachments/held.js";
import { answerIn, replyId } from "../../chat/replies.js";
import type { UndatedTurn } from "../../chat/types.js";
import { checkTurn } from "../../checks.js";
import { turnsOfModelMessage } from "../../prompt/ai-sdk-reply.js";
import type { Fields } from "../../prompt/native-json.js";
import {
  type Chat,
  type Exchange,
  isMemoryError,
  type MemoryClient,
  MemoryError,
  type Turn,
} from "../../index.js";
import type { UIMetadata, UIOptions } from "./messages.js";
import { partsOfAnswer } from "./parts.js";
import { decisionsIn, readRequest, refuse, type UIRequest } from "./request.js";

export interface UIAnswer {
  readonly exchange: Exchange;
  /** If the model must not be called, what to send instead: the reply that the message had before, or nothing. */
  readonly replay?: ReadableStream<UIMessageChunk>;
  /** For `toUIMessageStreamResponse`. The reply then has the id and the sources that a reload shows. */
  readonly streamOptions: UIMessageStreamOptions<UIMessage<UIMetadata>>;
}

function storedParts({ context }: Exchange): Fields[] {
  return partsOfAnswer(answerIn(context.turns, context.messageId ?? ""));
}

function hasPart(exchange: Exchange, wanted: string): boolean {
  return storedParts(exchange).some(({ state }) => state === wanted);
}

function replayOf(id: string, text: string | undefined): ReadableStream<UIMessageChunk> {
  const reply: UIMessageChunk[] = [
    { type: "start", messageId: id },
    { type: "text-start", id },
    { type: "text-delta", id, delta: text ?? "" },
    { type: "text-end", id },
  ];
  return ReadableStream.from<UIMessageChunk>([...(text === undefined ? [] : reply), { type: "finish" }]);
}

function answerOf(exchange: Exchange, callsModel: boolean): UIAnswer {
  const { context, notice, previousReply } = exchange;
  const id = replyId(context.messageId ?? "", 1);
  return {
    exchange,
    replay: callsModel ? undefined : replayOf(id, previousReply),
    streamOptions: {
      originalMessages: [],
      generateMessageId: () => id,
      sendSources: true,
      messageMetadata: ({ part }) => (notice && part.type === "start" ? { notice } : undefined),
    },
  };
}

/** An approved call with no result may be running for another request, and must not run twice. */
function canGoOn(exchange: Exchange, isJustApproved: boolean): boolean {
  const mayBeRunning = !isJustApproved && hasPart(exchange, "approval-responded");
  return exchange.needsAnswer && !mayBeRunning && !hasPart(exchange, "approval-requested");
}

async function storedMessage(
  memory: MemoryClient,
  { sessionId }: Chat,
  responseId: string,
): Promise<Turn | null> {
  const turn = await memory.turn({ sessionId, responseId }).catch((error: unknown) => {
    if (isMemoryError(error, "SessionNotFound", "SessionExpired")) return null;
    throw error;
  });
  return turn?.role === "USER" || !turn ? turn : refuse("messages", "must name a message of the customer's");
}

function again({ responseId, role, content, metadata, native, attachments }: Turn): UndatedTurn {
  return {
    responseId,
    role,
    content: attachments ? content : (content ?? ""),
    metadata,
    native,
    attachments,
  };
}

/** A rewind deletes a message's files, so they are read first, and stored again with it. */
async function withItsFiles(
  memory: MemoryClient,
  { sessionId }: Chat,
  turn: UndatedTurn,
): Promise<UndatedTurn> {
  if (!turn.attachments) return turn;
  const files = turn.attachments.map(({ id }) => ({ responseId: turn.responseId, id }));
  const bytes = await memory.downloadFiles({ sessionId, files });
  const attachments = filesOf(turn).map((file, at) =>
    withBytes({ ...file, notKept: file.notKept ?? "MISSING" }, bytes[at]),
  );
  return { ...turn, attachments };
}

async function beginMessage(
  memory: MemoryClient,
  chat: Chat,
  request: Extract<UIRequest, { text: string }>,
): Promise<Exchange> {
  const { kind, messageId, text, files } = request;
  const attachments = files.length > 0 ? checkFiles(files).map(unstored) : undefined;
  const message = { responseId: messageId, role: "USER", content: text, attachments } as const;
  // Before the rewind, which cannot be undone.
  checkTurn(message);
  if (kind === "send") return chat.beginWith(message);

  const stored = await storedMessage(memory, chat, messageId);
  const isKept = kind === "regenerate" && stored && !stored.redacted;
  const next = isKept ? await withItsFiles(memory, chat, again(stored)) : message;
  await chat.rewind(messageId).catch((error: unknown) => {
    // The request that first brought the message failed, so there is nothing to take back.
    if (stored || !isMemoryError(error, "InvalidInput")) throw error;
  });
  return chat.beginWith(next);
}

/** A reply's id holds its message's, or a hash of one that is very long. */
async function messageAnsweredBy(memory: MemoryClient, chat: Chat, id: string): Promise<Turn> {
  const { context } = await chat.load();
  const shown = context.turns.find(({ responseId }) => replyId(responseId, 1) === id);
  const stored = await storedMessage(memory, chat, shown?.responseId ?? id.replace(/:reply:1$/, ""));
  return stored ?? refuse("messages", "must end with the customer's message, or with a stored reply to one");
}

/** Give it the parsed body of the request. The history in it is ignored. */
export async function beginUIAnswer(
  memory: MemoryClient,
  chat: Chat,
  body: unknown,
  { tools = {} }: UIOptions = {},
): Promise<UIAnswer> {
  const request = readRequest(body);
  if (request.kind !== "continue") {
    const exchange = await beginMessage(memory, chat, request);
    return answerOf(exchange, canGoOn(exchange, false));
  }

  // These are errors, since after an empty stream `sendAutomaticallyWhen` would send the same again, for ever.
  const exchange = await chat.beginWith(again(await messageAnsweredBy(memory, chat, request.replyId)));
  if (exchange.withAgent) throw new MemoryError(HANDED_OFF);
  const content = exchange.needsAnswer ? decisionsIn(request.parts, storedParts(exchange), tools) : [];
  if (content.length > 0) await exchange.save(turnsOfModelMessage({ role: "tool", content }));
  const callsModel = canGoOn(exchange, content.length > 0);
  if (callsModel || content.length > 0) return answerOf(exchange, callsModel);
  return refuse("messages", "ends with a reply that waits for nothing in it. Reload the conversation");
}
