// The API's limits, checked ahead of it so that no record is left half written.

import { isId } from "../../client/chat/checks.js";
import {
  MAX_CLOCK_SKEW_MS,
  MAX_ID_LENGTH,
  MAX_PAGE_CONTEXT_LENGTH,
  MAX_TOOL_CALLS,
  MAX_TURN_LENGTH,
  MAX_TURNS_PER_SESSION,
} from "../../model/limits.js";
import { promptOf } from "../../model/tokens.js";
import { BadRecord, type Conversation, type FileTurn } from "./conversation.js";

function checkId(name: string, id: string | null | undefined): void {
  if (typeof id === "string" && !isId(id)) {
    throw new BadRecord(`${name} must be 1 to ${MAX_ID_LENGTH} characters, none a control character.`);
  }
}

function checkSize(name: string, size: number, max: number, unit = "characters"): void {
  if (size > max) throw new BadRecord(`${name} has ${size} ${unit}, and the limit is ${max}.`);
}

function asJson(value: unknown): string {
  return value === undefined || value === null ? "" : JSON.stringify(value);
}

function checkTurn(name: string, turn: FileTurn): void {
  const calls = turn.toolCalls ?? [];
  checkId(`${name}'s response id`, turn.responseId);
  checkId(`${name}'s name`, turn.author);
  for (const id of [turn.toolCallId, ...calls.map((call) => call.id)]) checkId(`${name}'s tool call id`, id);
  checkSize(name, calls.length, MAX_TOOL_CALLS, "tool calls");

  checkSize(name, promptOf(turn.content, calls).length + asJson(turn.metadata).length, MAX_TURN_LENGTH);

  const time = turn.createdAt ? Date.parse(turn.createdAt) : 0;
  if (time < 0 || time > Date.now() + MAX_CLOCK_SKEW_MS) {
    throw new BadRecord(`${name} is dated before 1970 or in the future.`);
  }
}

export function checkLimits(conversation: Conversation): void {
  checkId("The session id", conversation.sessionId);
  checkId("The customer id", conversation.customerId);
  checkSize("The page context", asJson(conversation.pageContext).length, MAX_PAGE_CONTEXT_LENGTH);
  checkSize("The summary", conversation.summary?.text.length ?? 0, MAX_TURN_LENGTH);
  checkSize("The session", conversation.turns.length, MAX_TURNS_PER_SESSION, "messages");
  if (new Set(conversation.turns.map((turn) => turn.responseId)).size < conversation.turns.length) {
    throw new BadRecord("Two of the session's turns have the same response id.");
  }
  conversation.turns.forEach((turn, index) => checkTurn(`Message ${index + 1}`, turn));
}
