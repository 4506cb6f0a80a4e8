// Turns stored items into the API's types. Turns and summaries must be unpacked first.

import { util } from "@aws-appsync/utils";
import type {
  Agent,
  Handoff,
  Note,
  Rewind,
  Session,
  SessionRef,
  Summary,
  Turn,
  TurnEvent,
} from "../../model/api.js";
import { closerIdOf, closerNameOf } from "../../model/handoff-records.js";
import { endsOf, handlingSecondsOf, waitSecondsOf } from "../../model/handoff-times.js";
import type {
  CustomerIndexEntry,
  HandoffState,
  MetaItem,
  NoteItem,
  PresenceItem,
  SummaryItem,
  TurnItem,
} from "../../model/items.js";
import { sessionIdOf, turnIdOf } from "../../model/keys.js";
import { replyToOf } from "../../model/reply-to.js";
import { textsOf } from "../../model/session-texts.js";
import { statusOf } from "../../model/session.js";
import { fieldsOf } from "../../model/turn-fields.js";
import { timeOf } from "../../model/turn-id.js";
import { fromJson } from "../../model/values.js";

export function toDateTime(time: number): string {
  return util.time.epochMilliSecondsToISO8601(time);
}

export function toSessionBasics(session: CustomerIndexEntry): Omit<SessionRef, "status" | "preview"> {
  return {
    sessionId: session.session_id,
    turnCount: session.turn_count,
    updatedAt: toDateTime(session.updated_at),
    expiresAt: toDateTime(session.ttl * 1000),
  };
}

function lastRewindOf(meta: MetaItem): Rewind | null {
  const rewind = meta.rewinds?.[0];
  if (!rewind) return null;
  return {
    fromTurnId: rewind.from_turn_id,
    responseId: rewind.response_id,
    rewoundAt: toDateTime(rewind.at),
  };
}

export function toSession(meta: MetaItem): Session {
  return {
    ...toSessionBasics(meta),
    customerId: meta.customer_id ?? null,
    tier: meta.tier,
    status: statusOf(meta),
    ...textsOf(meta),
    createdAt: toDateTime(meta.created_at),
    clearedAt: meta.cleared_at ? toDateTime(meta.cleared_at) : null,
    handoff: meta.handoff ? toHandoff(meta, meta.handoff) : null,
    handoffEndings: endsOf(meta.handoff)
      .filter((end) => end.at > (meta.cleared_at ?? 0))
      .map((end) => ({ outcome: end.outcome, closedAt: toDateTime(end.at) })),
    window: meta.stable_window ? "STABLE" : "SLIDING",
    lastRewind: lastRewindOf(meta),
    edits: meta.edits ?? 0,
    floor: meta.floor ?? null,
    restarted: meta.restarted ?? false,
  };
}

export function toHandoff(
  session: Pick<MetaItem, "session_id" | "customer_id" | "ttl">,
  handoff: HandoffState,
): Handoff {
  return {
    sessionId: session.session_id,
    customerId: session.customer_id ?? null,
    expiresAt: toDateTime(session.ttl * 1000),
    handoffId: handoff.id,
    status: handoff.status,
    reason: handoff.reason ?? null,
    priority: handoff.priority,
    requestedAt: toDateTime(handoff.requested_at),
    agentId: handoff.agent_id ?? null,
    agentName: handoff.agent_name ?? null,
    claimedAt: handoff.claimed_at ? toDateTime(handoff.claimed_at) : null,
    transferredBy: handoff.transferred_by?.name ?? null,
    outcome: handoff.outcome ?? null,
    closedAt: handoff.closed_at ? toDateTime(handoff.closed_at) : null,
    closedBy: closerNameOf(handoff) ?? null,
    closedById: closerIdOf(handoff) ?? null,
    waitSeconds: waitSecondsOf(handoff) ?? null,
    handlingSeconds: handlingSecondsOf(handoff) ?? null,
    rating: handoff.rating ?? null,
    ratingComment: handoff.rating_comment ?? null,
  };
}

export function toNote(note: NoteItem): Note {
  return {
    sessionId: sessionIdOf(note),
    noteId: note.note_id,
    text: note.note_text ?? null,
    authorId: note.author_id,
    authorName: note.author_name,
    redacted: !note.note_text,
    createdAt: toDateTime(note.created_at),
  };
}

export function toAgent(presence: PresenceItem): Agent {
  return {
    agentId: presence.agent_id,
    agentName: presence.agent_name,
    available: presence.available,
    seenAt: toDateTime(presence.seen_at),
  };
}

export function toTurn(turn: TurnItem): Turn {
  const id = turnIdOf(turn);
  return {
    id,
    responseId: turn.response_id,
    ...fieldsOf(turn),
    replyTo: replyToOf({ responseId: turn.response_id, role: turn.role, replyTo: turn.reply_to }) ?? null,
    annotations: fromJson(turn.annotations),
    redacted: turn.redacted ?? false,
    createdAt: toDateTime(timeOf(id)),
  };
}

export function toTurnEvent(meta: MetaItem, turn: TurnItem, duplicate: boolean): TurnEvent {
  return {
    sessionId: meta.session_id,
    turn: toTurn(turn),
    turnCount: meta.turn_count,
    status: statusOf(meta),
    duplicate,
  };
}

export function toSummary(summary: SummaryItem): Summary {
  return {
    text: summary.text ?? "",
    throughTurnId: summary.through_turn_id,
    turnCount: summary.turn_count,
    createdAt: toDateTime(summary.created_at),
  };
}
