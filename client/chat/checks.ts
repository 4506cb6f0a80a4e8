// The API's limits, checked here too: in an outage nothing else would refuse a turn before it is queued.

import { invalidInput } from "../../model/errors.js";
import {
  MAX_GRAPHQL_INT,
  MAX_ID_LENGTH,
  MAX_PAGE_CONTEXT_LENGTH,
  MAX_PAGE_SIZE,
  MAX_TOOL_CALLS,
  MAX_TURN_LENGTH,
} from "../../model/limits.js";
import { promptOf } from "../../model/tokens.js";
import { MemoryError } from "../errors.js";
import type { BeginInput, OpenInput, UndatedTurn } from "./types.js";

const ID = new RegExp(`^[^\\p{Cc}\\p{Cs}]{1,${MAX_ID_LENGTH}}$`, "u");
const TIERS: unknown[] = ["GUEST", "STANDARD", "PREMIUM"];

function check(holds: boolean, field: string, rule: string): void {
  if (!holds) throw new MemoryError(invalidInput(field, rule));
}

function isAbsent(value: unknown): value is null | undefined {
  return value === undefined || value === null;
}

export function isId(id: unknown): boolean {
  return typeof id === "string" && ID.test(id);
}

function checkId(field: string, id: unknown): void {
  check(isId(id), field, `must be a string of 1 to ${MAX_ID_LENGTH} characters, none a control character`);
}

function checkOptionalIds(ids: Record<string, unknown>): void {
  for (const [field, id] of Object.entries(ids)) if (!isAbsent(id)) checkId(field, id);
}

function checkCount(field: string, count: number | undefined, max: number): void {
  if (isAbsent(count)) return;
  check(
    Number.isInteger(count) && count >= 1 && count <= max,
    field,
    `must be a whole number from 1 to ${max}`,
  );
}

function checkLength(field: string, length: number, max: number): void {
  check(length <= max, field, `may hold ${max} characters, not ${length}`);
}

function jsonLength(field: string, value: unknown): number {
  try {
    return isAbsent(value) ? 0 : JSON.stringify(value).length;
  } catch {
    throw new MemoryError(invalidInput(field, "must be a value that JSON can hold"));
  }
}

function checkPageContext(pageContext: unknown): void {
  checkLength("pageContext", jsonLength("pageContext", pageContext), MAX_PAGE_CONTEXT_LENGTH);
}

export function checkOpen(input: OpenInput): void {
  checkOptionalIds({ sessionId: input.sessionId, customerId: input.customerId });
  check(isAbsent(input.tier) || TIERS.includes(input.tier), "tier", `must be one of ${TIERS.join(", ")}`);
  checkCount("ttlSeconds", input.ttlSeconds, MAX_GRAPHQL_INT);
  checkCount("maxTurns", input.maxTurns, MAX_PAGE_SIZE);
  checkCount("maxTokens", input.maxTokens, MAX_GRAPHQL_INT);
  checkPageContext(input.pageContext);
}

export function checkBegin({ messageId, text, metadata, pageContext }: BeginInput): void {
  checkId("messageId", messageId);
  check(typeof text === "string", "text", "must be a string");
  jsonLength("metadata", metadata);
  jsonLength("pageContext", pageContext);
}

/** For a turn as it will be sent: masking can change its length. */
export function checkTurn(turn: UndatedTurn): void {
  checkId("responseId", turn.responseId);
  const calls = turn.toolCalls ?? [];
  check(calls.length <= MAX_TOOL_CALLS, "toolCalls", `may hold ${MAX_TOOL_CALLS} calls`);
  for (const call of calls) checkId("toolCalls.id", call.id);
  check(typeof (turn.content ?? "") === "string", "content", "must be a string");
  checkOptionalIds({ toolCallId: turn.toolCallId, author: turn.author });
  checkPageContext(turn.pageContext);
  const length = promptOf(turn.content, calls).length + jsonLength("metadata", turn.metadata);
  checkLength("content, toolCalls and metadata together", length, MAX_TURN_LENGTH);
}
