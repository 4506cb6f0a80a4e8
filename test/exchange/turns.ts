// Turns and contexts as plain values, on a clock that starts at zero.

import type { ChatContext } from "../../client/index.js";
import { replyId } from "../../client/exchange/answer.js";
import { EMPTY_CONTEXT } from "../../client/exchange/window.js";

export const at = (seconds: number) => new Date(seconds * 1000).toISOString();

export const message = (responseId: string, more = {}) => ({
  role: "USER",
  responseId,
  content: responseId,
  ...more,
});
export const agent = () => ({ role: "AGENT", responseId: "person", content: "Hello" });

const inPlace = (replyTo: string, place: number) => ({
  responseId: replyId(replyTo, place),
  replyTo,
  answerId: "a",
});
export const reply = (to: string, place: number, more = {}) => ({
  ...inPlace(to, place),
  role: "ASSISTANT",
  content: `reply ${to}`,
  ...more,
});
export const call = (to: string, place: number, ids = ["c"], more = {}) => ({
  ...inPlace(to, place),
  role: "ASSISTANT",
  toolCalls: ids.map((id) => ({ id, name: "refund", arguments: "{}" })),
  ...more,
});
export const result = (to: string, place: number, toolCallId = "c", more = {}) => ({
  ...inPlace(to, place),
  role: "TOOL",
  toolCallId,
  ...more,
});

/** Stored one a second, from second 1. */
export const stored = (turns: object[]) =>
  turns.map((turn, index) => ({ id: at(index + 1), createdAt: at(index + 1), ...turn }));

/** Queued one a second, from second `from`. */
export const queued = (from: number, turns: object[]) =>
  turns.map((turn, index) => ({ createdAt: at(from + index), savedAt: (from + index) * 1000, ...turn }));

export const contextOf = (turns: object[], session = {}) =>
  ({
    ...EMPTY_CONTEXT,
    session: { createdAt: at(0), updatedAt: at(turns.length), turnCount: turns.length, ...session },
    turns: stored(turns),
  }) as ChatContext;

export const idsIn = (turns) => turns.map(({ responseId }) => responseId);
