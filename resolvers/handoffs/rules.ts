// BOT → WAITING → CLAIMED → BOT. Each rule says what a move does to a session as it was just read.

import type { HandoffOutcome } from "../../model/api.js";
import type { Failure } from "../../model/errors.js";
import type { HandoffState, MetaItem } from "../../model/items.js";
import { statusOf } from "../../model/session.js";
import type { Caller } from "../shared/caller.js";

interface Request {
  readonly kind: "request";
  readonly handoffId: string;
  readonly reason: string;
  readonly priority: number;
}

interface Claim {
  readonly kind: "claim";
  readonly idleAfterMs: number;
}

interface Release {
  readonly kind: "release";
  readonly handoffId: string;
  readonly outcome: HandoffOutcome;
}

export type Move = Request | Claim | Release;

/** With neither part, the move has been made already, and repeating it is a success. */
export interface Verdict {
  readonly next?: HandoffState;
  readonly failure?: Failure;
}

export function handoffConflict(message: string): Failure {
  return { type: "HandoffConflict", message };
}

/** The handoff one move on, held by nobody. */
function unclaimed(handoff: HandoffState): HandoffState {
  return {
    id: handoff.id,
    revision: handoff.revision + 1,
    status: "WAITING",
    reason: handoff.reason,
    priority: handoff.priority,
    requested_at: handoff.requested_at,
  };
}

function judgeRequest(meta: MetaItem, move: Request, now: number): Verdict {
  if (statusOf(meta) !== "BOT") return {};
  return {
    next: {
      id: move.handoffId,
      revision: (meta.handoff?.revision ?? 0) + 1,
      status: "WAITING",
      reason: move.reason,
      priority: move.priority,
      requested_at: now,
    },
  };
}

function judgeClaim(meta: MetaItem, move: Claim, caller: Caller, now: number): Verdict {
  const handoff = meta.handoff;
  if (!handoff || handoff.status === "CLOSED") {
    return { failure: handoffConflict("The session is with the bot, so there is nothing to claim.") };
  }
  if (handoff.status === "CLAIMED") {
    if (handoff.agent_id === caller.id) return {};
    const idleFor = now - Math.max(handoff.claimed_at ?? 0, meta.replied_at ?? 0);
    if (caller.kind !== "supervisor" && idleFor < move.idleAfterMs) {
      return { failure: handoffConflict("Another agent has claimed it. A supervisor can take it over.") };
    }
  }
  const holder = { agent_id: caller.id, agent_name: caller.name, claimed_at: now };
  return { next: { ...unclaimed(handoff), ...holder, status: "CLAIMED" } };
}

function judgeRelease(meta: MetaItem, move: Release, caller: Caller): Verdict {
  const handoff = meta.handoff;
  if (handoff?.id !== move.handoffId) {
    return {
      failure: handoffConflict("This handoffId is not the session's latest. Read the session again."),
    };
  }
  const isAgent = caller.kind === "agent";
  if (handoff.outcome === move.outcome && (!isAgent || handoff.released_by === caller.id)) return {};
  if (handoff.status === "CLOSED") return { failure: handoffConflict("The handoff is already closed.") };
  if (isAgent && handoff.agent_id !== caller.id) {
    return { failure: handoffConflict("Only the claim's holder or a supervisor can release it.") };
  }

  const release = { outcome: move.outcome, released_by: caller.id };
  if (move.outcome === "REQUEUE") return { next: { ...unclaimed(handoff), ...release } };
  return { next: { ...handoff, ...release, revision: handoff.revision + 1, status: "CLOSED" } };
}

export function judge(meta: MetaItem, move: Move, caller: Caller, now: number): Verdict {
  if (move.kind === "request") return judgeRequest(meta, move, now);
  if (move.kind === "claim") return judgeClaim(meta, move, caller, now);
  return judgeRelease(meta, move, caller);
}
