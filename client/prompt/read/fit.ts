// Makes a turn's portable view fit the API's limits, so that nothing odd in a reply sinks its save.

import { createHash } from "node:crypto";
import { MAX_ID_LENGTH, MAX_TURN_LENGTH } from "../../../model/limits.js";
import { bodyOf, textOf } from "../../../model/turn-fields.js";
import { isId } from "../../rules.js";
import { callOf } from "../parts.js";
import type { TurnDraft } from "../types.js";
import { cut } from "../wording.js";

/** Room for the mark, and a little on each side of it. */
const MIN_CUT_LENGTH = 100;

/** The same id always gives the same, so a call and a result that are saved apart still pair. */
function storableId(id: string): string {
  if (isId(id)) return id;
  return `call_${createHash("sha256").update(id, "utf16le").digest("hex").slice(0, 32)}`;
}

export function storableName(name: string): string {
  return name.slice(0, MAX_ID_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, "_");
}

export function withStorableIds(turn: TurnDraft): TurnDraft {
  const { toolCalls, toolCallId, pausedCalls, author } = turn;
  return {
    ...turn,
    ...(toolCalls && {
      toolCalls: toolCalls
        .map((call) => callOf(call.id, call.name, call.arguments))
        .map((call) => ({
          ...call,
          id: storableId(call.id),
          name: storableName(call.name),
        })),
    }),
    ...(pausedCalls && { pausedCalls: pausedCalls.map(storableId) }),
    ...(typeof toolCallId === "string" && { toolCallId: storableId(toolCallId) }),
    ...(typeof author === "string" && !isId(author) && { author: storableName(author) || undefined }),
  };
}

/** The length to which the longest texts must be cut for all to fit in `room`. */
function fairShare(lengths: number[], room: number): number {
  let left = room;
  for (const [at, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const share = Math.floor(left / (lengths.length - at));
    if (length > share) return share;
    left -= length;
  }
  return room;
}

/** The same object if it fits, or if its metadata is what is too long: that is the caller's to shorten. */
export function withinLength(turn: TurnDraft): TurnDraft {
  const excess = textOf(bodyOf(turn)).length - MAX_TURN_LENGTH;
  const { content, toolCalls } = turn;
  if (excess <= 0 || typeof (content ?? "") !== "string") return turn;
  const lengths = [content ?? "", ...(toolCalls ?? []).map((call) => call.arguments)].map(
    ({ length }) => length,
  );
  const share = fairShare(lengths, lengths.reduce((sum, length) => sum + length) - excess);
  if (share < MIN_CUT_LENGTH) return turn;
  return {
    ...turn,
    ...(content && { content: cut(content, share) }),
    ...(toolCalls && {
      toolCalls: toolCalls.map((call) => ({ ...call, arguments: cut(call.arguments, share) })),
    }),
  };
}
