// The two ends of an append, which `appendTurn` and `reply` share.

import { util } from "@aws-appsync/utils";
import type { AppendTurnInput, TurnEvent } from "../../model/api.js";
import { digits } from "../../model/digits.js";
import { CLEARED_ON_THE_WAY, invalidInput } from "../../model/errors.js";
import type { TurnBody } from "../../model/items.js";
import { MAX_CLOCK_SKEW_MS, MAX_TOOL_CALLS, MAX_TURN_LENGTH } from "../../model/limits.js";
import { estimateTokens } from "../../model/tokens.js";
import type { Field } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import {
  checkId,
  checkLength,
  checkOptionalId,
  checkPageContext,
  requireSessionIdSelected,
} from "../shared/input.js";
import { givenOnly, isGiven, now, toJson, utf8Bytes } from "../shared/values.js";
import { toTurnEvent } from "../shared/views.js";
import type { AppendStash } from "./stash.js";

type Ctx = Field<unknown, AppendStash>;

function checkToolCalls(input: AppendTurnInput): string {
  // A copy, because AppSync's lint rule allows `map` on an array but not on a readonly one.
  const calls = [...(input.toolCalls ?? [])];
  if (calls.length > MAX_TOOL_CALLS)
    fail(invalidInput("toolCalls", `may hold ${digits(MAX_TOOL_CALLS)} calls`));
  return calls.map((call) => `${checkId("toolCalls.id", call.id)}${call.name}${call.arguments}`).join("");
}

/** A time slightly ahead is a caller's fast clock, and counts as none. */
function checkCreatedAt(createdAt: string | null | undefined): number | undefined {
  if (!isGiven(createdAt)) return undefined;
  const time = util.time.parseISO8601ToEpochMilliSeconds(createdAt);
  const ahead = time - now();
  if (time < 0 || ahead > MAX_CLOCK_SKEW_MS) {
    fail(invalidInput("createdAt", "must be from 1970 to at most 5 minutes ahead. Check the clock"));
  }
  return ahead > 0 ? undefined : time;
}

export function beginAppend(ctx: Ctx, input: AppendTurnInput): void {
  requireSessionIdSelected(ctx);
  const body: TurnBody = givenOnly({
    content: input.content,
    tool_calls: input.toolCalls,
    metadata: toJson(input.metadata),
  });
  const prompt = `${body.content ?? ""}${checkToolCalls(input)}`;
  const text = `${prompt}${body.metadata ?? ""}`;
  checkLength("content, toolCalls and metadata together", text, MAX_TURN_LENGTH);

  ctx.stash.sessionId = checkId("sessionId", input.sessionId);
  ctx.stash.customerId = checkOptionalId("customerId", input.customerId);
  ctx.stash.asGuest = input.asGuest ?? undefined;
  if (input.asGuest && input.customerId) fail(invalidInput("asGuest", "cannot go with a customerId"));
  ctx.stash.receivedAt = now();
  ctx.stash.createdAt = checkCreatedAt(input.createdAt);
  ctx.stash.pageContext = checkPageContext(input.pageContext);
  ctx.stash.body = body;
  ctx.stash.textBytes = utf8Bytes(text);
  ctx.stash.header = givenOnly({
    response_id: checkId("responseId", input.responseId),
    role: input.role,
    tool_call_id: checkOptionalId("toolCallId", input.toolCallId),
    is_error: input.isError,
    author: checkOptionalId("author", input.author),
    bytes: utf8Bytes(JSON.stringify(body)),
    tokens: estimateTokens(prompt.length, utf8Bytes(prompt)),
    nonce: util.autoId().slice(-12),
  });
}

export function finishAppend(ctx: Ctx): TurnEvent {
  if (ctx.stash.meta.generation !== ctx.stash.generation) fail(CLEARED_ON_THE_WAY);
  return toTurnEvent(ctx.stash.meta, ctx.stash.turn, !ctx.stash.created);
}
