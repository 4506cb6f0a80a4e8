import { util } from "@aws-appsync/utils";
import { voteOf } from "../../model/annotations.js";
import type { CustomerTurn, QueryUpdatesArgs, Updates } from "../../model/api.js";
import { CURSOR_PATTERN, formatCursor, parseCursor } from "../../model/cursor.js";
import { asksForRating } from "../../model/handoff-records.js";
import type { TurnItem } from "../../model/items.js";
import { rule } from "../../model/rules.js";
import { statusOf } from "../../model/session.js";
import { fieldsOf } from "../../model/turn-fields.js";
import { isGiven } from "../../model/values.js";
import type { WithMeta } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { checkId, checkOwner, enforce } from "../shared/input.js";
import { toDateTime, toTurn } from "../shared/views.js";
import type { Unpacked } from "../turns/stash.js";
import type { NewTurns, LobbyFigures, UpdatesRequest } from "./stash.js";

export function request(ctx: Opening<QueryUpdatesArgs, UpdatesRequest>): Done {
  const args = ctx.args;
  const isCursor = !isGiven(args.after) || util.matches(CURSOR_PATTERN, args.after);
  enforce([rule("after", "must be the cursor of an earlier call to updates", isCursor)]);
  return give(ctx, {
    sessionId: checkId("sessionId", args.sessionId),
    after: args.after ? parseCursor(args.after) : undefined,
    owner: checkOwner(args),
  });
}

function toCustomerTurn(stored: TurnItem): CustomerTurn {
  const turn = toTurn(stored);
  // AppSync type-checks the bundle without our types, and cannot see the fields that `toTurn` spreads.
  const fields = fieldsOf(stored);
  return {
    id: turn.id,
    responseId: turn.responseId,
    role: fields.role,
    content: fields.content,
    attachments: fields.attachments,
    author: fields.role === "AGENT" ? fields.author : null,
    replyTo: turn.replyTo,
    blocked: !!fields.blocked,
    partial: !!fields.partial,
    interim: (fields.toolCalls ?? []).length > 0,
    vote: voteOf(turn.annotations),
    createdAt: turn.createdAt,
  };
}

export function response(ctx: Closing<WithMeta & NewTurns & Unpacked & LobbyFigures>): Updates {
  const stash = ctx.stash;
  const handoff = stash.meta.handoff;
  return {
    turns: stash.turns
      .filter((turn) => !!turn.content || !!turn.attachments)
      .map((turn) => toCustomerTurn(turn)),
    // Leaves out turns with tool calls: they seldom had any text, so the customer may never have
    // seen them.
    redacted: stash.turns
      .filter((turn) => !!turn.redacted && !turn.tool_calls)
      .map((turn) => toCustomerTurn(turn)),
    replacesAfter: stash.reading.replacesAfter ?? null,
    cursor: formatCursor(stash.cursor ?? stash.reading.from),
    more: stash.more,
    status: statusOf(stash.meta),
    handoffId: handoff?.id ?? null,
    outcome: handoff?.status === "CLOSED" ? (handoff.outcome ?? null) : null,
    asksForRating: asksForRating(stash.meta),
    agentName: handoff?.status === "CLAIMED" ? (handoff.agent_name ?? null) : null,
    requeued: handoff?.status === "WAITING" && !!handoff.requeued_at,
    position: stash.position ?? null,
    agentsOnline: stash.agentsOnline ?? null,
    expiresAt: toDateTime(stash.meta.ttl * 1000),
  };
}
