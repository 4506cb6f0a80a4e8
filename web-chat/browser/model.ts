// All that the store knows, and how each piece of news changes it. Nothing here has a side effect.

import type { CustomerTurn, Updates } from "../../model/api.js";
import { type Access, type Answered, MAX_MESSAGES_AT_ONCE, type Opened } from "../protocol.js";

export interface HeldTurn extends CustomerTurn {
  readonly isRedacted?: boolean;
}

export type Standing = Omit<Updates, "turns" | "redacted" | "replacesAfter" | "cursor" | "more">;

/**
 * - `failed`: the request broke off. The handler may still be answering.
 * - `unanswered`: the handler said that it gave up.
 * - `refused`: sending the message again would not help.
 */
export type Mishap = "failed" | "unanswered" | "refused";

/** A message from this page, until the API has shown it and nothing more is to be done about it. */
export interface Outgoing {
  readonly id: string;
  readonly text: string;
  readonly files: readonly File[];
  /** The names of files that it had before a reload, which takes their bytes. */
  readonly lostFiles?: readonly string[];
  readonly createdAt: string;
  readonly stage: "held" | "sending" | "sent" | Mishap;
}

/** A reply as the handler gave it, until the API has shown the stored one. */
export interface Draft {
  readonly replyTo: string;
  readonly text: string;
  readonly isStreaming: boolean;
}

export interface Model {
  readonly sessionId: string | null;
  readonly visitor: number;
  readonly isGuest: boolean;
  readonly access: (Access & { readonly expiresAt: number }) | null;
  readonly isLoaded: boolean;
  readonly isSubscribed: boolean;
  /** How many reads in a row have failed. */
  readonly failures: number;
  readonly turns: readonly HeldTurn[];
  /** Null if the next read starts from the beginning. */
  readonly cursor: string | null;
  readonly standing: Standing | null;
  readonly outbox: readonly Outgoing[];
  readonly drafts: readonly Draft[];
  readonly notice: "ended" | "forgetful" | "agentLeft" | "nobodyCame" | null;
}

export const EMPTY: Model = {
  sessionId: null,
  visitor: 0,
  isGuest: false,
  access: null,
  isLoaded: false,
  isSubscribed: false,
  failures: 0,
  turns: [],
  cursor: null,
  standing: null,
  outbox: [],
  drafts: [],
  notice: null,
};

export function turnOf({ turns }: Model, responseId: string): HeldTurn | undefined {
  return turns.findLast((turn) => turn.responseId === responseId);
}

export function canRetry({ stage }: Outgoing): boolean {
  return stage === "failed" || stage === "unanswered";
}

/** Drops the page's own copies of what the API now shows. */
function settled(model: Model): Model {
  const isSettled = ({ id, stage }: Outgoing): boolean => {
    const turn = turnOf(model, id);
    if (!turn || stage === "held" || stage === "sending") return false;
    // What the bot said before it gave up, such as "Let me check", is no answer.
    const isOver = model.turns.some(
      (later) => later.id > turn.id && (stage !== "unanswered" || later.replyTo !== id),
    );
    // A stored message is worth sending again only while the bot still owes it a reply.
    const isOwed = !isOver && !turn.isRedacted && model.standing?.status !== "CLAIMED";
    return stage === "sent" || !isOwed;
  };
  // A filter's stop is stored as a mark on the message, which the page explains in its own language.
  const isStored = ({ replyTo, isStreaming }: Draft): boolean =>
    !isStreaming &&
    (model.turns.some((turn) => turn.replyTo === replyTo) || !!turnOf(model, replyTo)?.blocked);
  return {
    ...model,
    outbox: model.outbox.filter((message) => !isSettled(message)),
    drafts: model.drafts.filter((draft) => !isStored(draft)),
  };
}

/** The handler has said which conversation is this visitor's. */
export function opened(
  model: Model,
  { sessionId, access, ended, isGuest = false }: Opened,
  now: number,
): Model {
  // A conversation that began in an outage is missing until its queued messages are replayed.
  if (ended && model.sessionId && !model.access) return model;
  const known = { sessionId, isGuest, access: access && { ...access, expiresAt: now + access.expiresInMs } };
  if (model.sessionId === null || model.sessionId === sessionId) return { ...model, ...known };
  const emptied = { ...EMPTY, ...known, isLoaded: true };
  if (!ended) return { ...emptied, visitor: model.visitor + 1 };
  const unsent = model.outbox.filter(({ id, stage }) => stage !== "sent" && !turnOf(model, id));
  return { ...emptied, visitor: model.visitor, outbox: unsent, notice: "ended" };
}

/** The notice for a handoff's end. A customer who stopped waiting needs none. */
function endingOf({ outcome }: Standing): Model["notice"] {
  if (outcome === "RESOLVED" || outcome === "RETURN_TO_BOT") return "agentLeft";
  return outcome === "TIMED_OUT" || outcome === "EXPIRED" ? "nobodyCame" : null;
}

export function updated(model: Model, page: Updates): Model {
  const { turns: added, redacted, replacesAfter, cursor, more, ...standing } = page;
  const kept =
    model.cursor === null ? [] : model.turns.filter(({ id }) => !replacesAfter || id <= replacesAfter);
  const turns = [...kept, ...added, ...redacted.map((turn) => ({ ...turn, isRedacted: true }))];
  turns.sort((a, b) => (a.id < b.id ? -1 : 1));

  const before = model.standing;
  const hasMoved = before?.handoffId !== standing.handoffId || before.status !== standing.status;
  // A page that has just loaded tells of an ending unless the bot has spoken since the agent did.
  const lastReply = turns.findLast(({ role }) => role !== "USER");
  const isNews = before ? hasMoved : standing.outcome !== null && lastReply?.role === "AGENT";
  const hasWrittenOn = added.some(({ role, responseId }) => role === "USER" && !turnOf(model, responseId));
  const notice = isNews ? endingOf(standing) : hasWrittenOn ? null : model.notice;
  return settled({ ...model, turns, cursor, standing, notice });
}

export function queued(model: Model, messages: readonly Outgoing[]): Model {
  return settled({ ...model, outbox: [...model.outbox, ...messages], notice: null });
}

export function staged(model: Model, ids: readonly string[], stage: Outgoing["stage"]): Model {
  const outbox = model.outbox.map((message) => (ids.includes(message.id) ? { ...message, stage } : message));
  return settled({ ...model, outbox });
}

export function discarded(model: Model, messageId: string): Model {
  return {
    ...model,
    outbox: model.outbox.filter(({ id, stage }) => id !== messageId || stage === "sending"),
  };
}

/** What to send now: nothing while a reply is under way, and then all that was written meanwhile. */
export function nextBatch({ outbox }: Model): Outgoing[] {
  if (outbox.some(({ stage }) => stage === "sending")) return [];
  return outbox.filter(({ stage }) => stage === "held").slice(0, MAX_MESSAGES_AT_ONCE);
}

function withDraft(model: Model, draft: Draft): Model {
  // The conversation may have passed to another person while the reply was on its way.
  if (!model.outbox.some(({ id }) => id === draft.replyTo)) return model;
  const others = model.drafts.filter(({ replyTo }) => replyTo !== draft.replyTo);
  return { ...model, drafts: draft.text ? [...others, draft] : others };
}

export function streamed(model: Model, replyTo: string, piece: string): Model {
  const text = (model.drafts.find((draft) => draft.replyTo === replyTo)?.text ?? "") + piece;
  return withDraft(model, { replyTo, text, isStreaming: true });
}

/** The request that carried `ids` has ended. What it streamed stays only as part of a reply. */
export function finished(model: Model, ids: readonly string[], result: Answered | Mishap): Model {
  const answer = typeof result === "string" ? undefined : result;
  const draft = { replyTo: ids.at(-1) ?? "", text: answer?.reply ?? "", isStreaming: false };
  const notice = answer?.forgetful ? "forgetful" : model.notice;
  return staged({ ...withDraft(model, draft), notice }, ids, typeof result === "string" ? result : "sent");
}

export function voted(model: Model, responseId: string, vote: CustomerTurn["vote"]): Model {
  return {
    ...model,
    turns: model.turns.map((turn) => (turn.responseId === responseId ? { ...turn, vote } : turn)),
  };
}
