import { util } from "@aws-appsync/utils";
import type { CustomerTurn, QueryUpdatesArgs, Updates } from "../../model/api.js";
import { CURSOR_PATTERN, formatCursor, parseCursor, startOf } from "../../model/cursor.js";
import type { TurnItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import { isAvailable } from "../../model/presence.js";
import { rule } from "../../model/rules.js";
import { statusOf } from "../../model/session.js";
import { fieldsOf } from "../../model/turn-fields.js";
import { timeOf } from "../../model/turn-id.js";
import { isGiven } from "../../model/values.js";
import type { Present } from "../presence/steps/readPresence.js";
import type { WithMeta } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { checkId, checkOwner, enforce } from "../shared/input.js";
import { now } from "../shared/values.js";
import { toDateTime } from "../shared/views.js";
import type { Unpacked } from "../turns/stash.js";
import type { InLine, NewTurns, UpdatesRequest } from "./stash.js";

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

function toCustomerTurn(turn: TurnItem): CustomerTurn {
  const id = turnIdOf(turn);
  return {
    id,
    responseId: turn.response_id,
    role: turn.role,
    content: turn.content ?? null,
    attachments: fieldsOf(turn).attachments,
    author: turn.role === "AGENT" ? (turn.author ?? null) : null,
    replyTo: null,
    partial: turn.partial_reply === true,
    vote: null,
    blocked: turn.blocked === true,
    createdAt: toDateTime(timeOf(id)),
  };
}

export function response(ctx: Closing<WithMeta & NewTurns & Unpacked & InLine & Present>): Updates {
  const stash = ctx.stash;
  const handoff = stash.meta.handoff;
  const time = now();
  return {
    turns: stash.turns
      .filter((turn) => !!turn.content || !!turn.attachments)
      .map((turn) => toCustomerTurn(turn)),
    cursor: formatCursor(stash.cursor ?? startOf(stash.meta)),
    redacted: [],
    replacesAfter: null,
    requeued: handoff?.status === "WAITING" && !!handoff.requeued_at,
    expiresAt: toDateTime(stash.meta.ttl * 1000),
    more: stash.more,
    status: statusOf(stash.meta),
    handoffId: handoff?.id ?? null,
    outcome: handoff?.status === "CLOSED" ? (handoff.outcome ?? null) : null,
    agentName: handoff?.status === "CLAIMED" ? (handoff.agent_name ?? null) : null,
    position: stash.position ?? null,
    agentsOnline: stash.present.filter((presence) => isAvailable(presence, time)).length,
  };
}
