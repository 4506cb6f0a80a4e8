import { numberedTurns, uniqueId, type Caller, type TestStack } from "../support/index.js";

export const MARKER = "Zq7Confidential";

type Call = (caller: Caller, field: string, args: object) => Promise<ReturnType<typeof JSON.parse>>;

/** A session's whole life through `call`, with the marker in all its text and in its customer's id. */
export async function everyOperation(
  { orchestrator: bot, agent, supervisor, privacy }: TestStack,
  call: Call,
) {
  const sessionId = uniqueId("s");
  const customerId = uniqueId(MARKER);
  const json = JSON.stringify({ [MARKER]: MARKER });
  const turn = {
    sessionId,
    content: `${MARKER} is my name.`,
    author: MARKER,
    metadata: json,
    native: json,
    pageContext: json,
  };
  const toolCalls = [{ id: "call", name: "lookup", arguments: json }];

  await call(bot, "startSession", { sessionId, customerId, pageContext: json });
  await call(bot, "updateSession", { sessionId, pageContext: json });
  await call(bot, "onTurn", { sessionId });
  await call(agent, "onHandoff", {});
  const file = { id: "0".repeat(64), size: 1 };
  const attachments = [{ ...file, mediaType: "image/png", name: MARKER }];
  await call(bot, "storeAttachments", { sessionId, customerId, responseId: "small", files: [file] });
  const first = await call(bot, "appendTurn", { ...turn, attachments, responseId: "small", role: "USER" });
  await call(bot, "attachmentUrls", { sessionId, customerId, files: [{ responseId: "small", id: file.id }] });
  await call(bot, "appendTurn", {
    sessionId,
    responseId: "large",
    role: "ASSISTANT",
    content: MARKER.repeat(500),
    toolCalls,
  });
  for (const filler of numberedTurns(8)) await bot.appendTurn({ ...filler, ...turn });

  await call(bot, "summarizeSession", { sessionId });
  const last = await call(bot, "turn", { sessionId, responseId: "r8" });
  await call(bot, "putSummary", { sessionId, text: MARKER, throughTurnId: last.id });
  await call(bot, "summary", { sessionId, throughTurnId: last.id });
  await call(bot, "annotateTurn", { sessionId, responseId: "r7", annotations: json });
  await call(bot, "markTurn", { sessionId, responseId: "r7", pausedCalls: [] });
  await call(bot, "blockTurns", { sessionId, responseIds: ["r7"] });
  await call(bot, "rewindSession", { sessionId, fromTurnId: last.id });
  for (const field of ["session", "context", "loadContext", "turns"]) await call(bot, field, { sessionId });
  await call(bot, "searchTurns", { sessionId, customerId, query: MARKER });
  for (const field of ["customerSessions", "resume"]) await call(bot, field, { customerId });
  const options = JSON.stringify({ system: MARKER });
  const message = { sessionId, customerId, messageId: "whole", text: MARKER, metadata: json };
  const { exchange } = await call(bot, "beginExchange", { ...message, format: "OPENAI", options });
  await call(bot, "saveReply", { exchange, reply: JSON.stringify(MARKER), metadata: json });

  const { handoffId } = await call(bot, "requestHandoff", { sessionId, reason: MARKER });
  await call(agent, "handoffs", {});
  await call(agent, "claimHandoff", { sessionId });
  await call(agent, "reply", { sessionId, responseId: "agent", content: MARKER });
  await call(bot, "updates", { sessionId, customerId });
  await call(bot, "customerToken", { sessionId, customerId });
  await call(agent, "onNote", { sessionId });
  await call(agent, "addNote", { sessionId, noteId: "note", text: MARKER });
  await call(agent, "notes", { sessionId });
  await call(agent, "replacedAnswers", { sessionId });
  await call(privacy, "sessions", { flagged: true });
  await call(supervisor, "markReviewed", { sessionId });
  const author = { authorId: "a", authorName: "A", createdAt: "2025-01-31T09:00:00Z" };
  await call(privacy, "restoreNote", { sessionId, noteId: "restored", text: MARKER, ...author });
  await call(privacy, "redactNote", { sessionId, noteId: "note" });
  const { agentId } = await call(agent, "setPresence", { available: true });
  await call(agent, "agents", {});
  await call(agent, "transferHandoff", { sessionId, handoffId, agentId });
  await call(agent, "releaseHandoff", { sessionId, handoffId, outcome: "RESOLVED" });
  await call(bot, "rateHandoff", { sessionId, handoffId, rating: 1, comment: MARKER });
  await call(privacy, "closedHandoffs", {});

  await call(privacy, "exportCustomer", { customerId });
  await call(privacy, "exportSession", { sessionId });
  await call(privacy, "redactTurn", { sessionId, turnId: first.turn.id });
  await call(privacy, "redactSession", { sessionId, parts: ["HANDOFF_REASON", "PAGE_CONTEXT"] });
  await call(bot, "clearSession", { sessionId });
  const { erasureId } = await call(privacy, "eraseCustomer", { customerId });
  await call(privacy, "eraseSession", { sessionId });
  await call(privacy, "erasure", { erasureId });
  await call(privacy, "erasures", { customerId });
  await call(privacy, "sessionErasures", { sessionId });
}
