// What the customer sees, worked out from what the store knows.

import { canRetry, type Draft, type HeldTurn, type Model, type Outgoing, turnOf } from "./model.js";
import type { ChatMessage, ChatState } from "./types.js";

/** How long a message from another tab, or from before a reload, is taken to have a reply on its way. */
const THINKING_MS = 45_000;

const STATUSES = { BOT: "bot", WAITING: "waiting", CLAIMED: "agent" } as const;
const STATES = {
  held: "sending",
  sending: "sending",
  sent: "sent",
  failed: "unsent",
  unanswered: "unsent",
  refused: "refused",
} as const;

/** A guardrail may give a reply of its own, or none. Then the last turn that it stopped must say so. */
function isBlockedInSilence(turn: HeldTurn, { turns }: Model): boolean {
  const awaitsReply = turn.role === "USER" || turn.interim;
  if (!awaitsReply || !turn.blocked) return false;
  const next = turns[turns.indexOf(turn) + 1];
  return next === undefined || (next.role === "USER" && !next.blocked);
}

function stateOf(turn: HeldTurn, model: Model): ChatMessage["state"] {
  if (turn.isRedacted) return "redacted";
  if (isBlockedInSilence(turn, model)) return "blocked";
  if (model.outbox.some((sent) => sent.id === turn.responseId && canRetry(sent))) return "unanswered";
  return turn.partial ? "partial" : "sent";
}

function fromTurn(turn: HeldTurn, model: Model): ChatMessage {
  return {
    id: turn.responseId,
    from: turn.role === "USER" ? "customer" : turn.role === "AGENT" ? "agent" : "bot",
    text: turn.content ?? "",
    files: (turn.attachments ?? []).map(({ id, name, mediaType, size, notKept }) => ({
      id: notKept ? undefined : id,
      name: name ?? "",
      mediaType,
      size,
    })),
    state: stateOf(turn, model),
    author: turn.author ?? undefined,
    vote: turn.vote === "up" || turn.vote === "down" ? turn.vote : undefined,
    createdAt: turn.createdAt,
  };
}

function fromOutbox({ id, text, files, lostFiles = [], stage, createdAt }: Outgoing): ChatMessage {
  const held = files.map((blob) => ({ name: blob.name, mediaType: blob.type, size: blob.size, blob }));
  const lost = lostFiles.map((name) => ({ name, mediaType: "", size: 0 }));
  return { id, from: "customer", text, files: [...held, ...lost], state: STATES[stage], createdAt };
}

function fromDraft({ replyTo, text, isStreaming }: Draft, { createdAt }: ChatMessage): ChatMessage {
  const state = isStreaming ? "streaming" : "pending";
  return { id: `${replyTo}:draft`, from: "bot", text, files: [], state, createdAt };
}

function messagesOf(model: Model): ChatMessage[] {
  const draftTo = (id: string | null): Draft | undefined =>
    model.drafts.find(({ replyTo }) => replyTo === id);
  // A reply can be stored in parts, around a tool call. Its draft holds them all until the stream ends.
  const stored = model.turns.filter(({ replyTo }) => !draftTo(replyTo)).map((turn) => fromTurn(turn, model));
  const unstored = model.outbox.filter(({ id }) => !turnOf(model, id)).map(fromOutbox);
  return [...stored, ...unstored].flatMap((message) => {
    const draft = draftTo(message.id);
    return draft ? [message, fromDraft(draft, message)] : message;
  });
}

/** When to stop expecting a reply to the last stored message, if this page is not the one that sent it. */
export function thinkingUntil({ turns, outbox, notice }: Model): number {
  const last = turns.at(-1);
  // What a customer last said to an agent is not the bot's to answer.
  if (last?.role !== "USER" || last.blocked || notice === "agentLeft" || outbox.length > 0) return 0;
  return Date.parse(last.createdAt) + THINKING_MS;
}

function isThinking(model: Model, now: number): boolean {
  if (model.standing?.status === "CLAIMED" || model.drafts.some(({ isStreaming }) => isStreaming))
    return false;
  const asked = model.outbox.findLast(({ stage }) => stage === "sending");
  if (!asked) return now < thinkingUntil(model);
  return !model.turns.some(({ replyTo }) => replyTo === asked.id);
}

function connectionOf({ failures, isLoaded, isSubscribed }: Model): ChatState["connection"] {
  if (failures > 0) return "offline";
  if (!isLoaded) return "loading";
  return isSubscribed ? "live" : "polling";
}

export function viewOf(model: Model, now: number): ChatState {
  const { sessionId, visitor, standing } = model;
  return {
    sessionId,
    visitor,
    canEnd: model.isGuest && sessionId !== null,
    messages: messagesOf(model),
    status: STATUSES[standing?.status ?? "BOT"],
    isThinking: isThinking(model, now),
    position: standing?.position ?? null,
    agentsOnline: standing?.agentsOnline ?? null,
    agentName: standing?.agentName ?? null,
    handoffToRate: standing?.asksForRating ? standing.handoffId : null,
    notice: standing?.status === "WAITING" && standing.requeued ? "requeued" : model.notice,
    connection: connectionOf(model),
  };
}
