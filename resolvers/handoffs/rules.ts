// BOT → WAITING → CLAIMED → BOT. Each rule says what a move does to a session as it was just read.

import type { HandoffOutcome } from "../../model/api.js";
import type { Failure } from "../../model/errors.js";
import { endsOf, handledMsOf, idleMsOf, overdueAs, type Watch } from "../../model/handoff-times.js";
import type { HandoffState, MetaItem, Person } from "../../model/items.js";
import { givenOnly } from "../../model/values.js";
import type { Caller } from "../shared/caller.js";

interface Request {
  readonly kind: "request";
  readonly handoffId: string;
  readonly reason: string;
  readonly priority: number;
  readonly region: string | undefined;
}

interface Claim {
  readonly kind: "claim";
  readonly idleAfterMs: number;
  readonly region: string | undefined;
}

interface Transfer {
  readonly kind: "transfer";
  readonly handoffId: string;
  readonly agentId: string;
  /** Known once the agent has been found available. */
  readonly agentName?: string;
}

interface Release {
  readonly kind: "release";
  readonly handoffId: string;
  readonly outcome: HandoffOutcome;
}

interface Overdue extends Watch {
  readonly kind: "overdue";
  readonly handoffId: string;
}

export type Move = Request | Claim | Transfer | Release | Overdue;

/**
 * With neither `next` nor `failure`, the move has been made already, and repeating it is a success.
 */
export interface Verdict {
  readonly next?: HandoffState;
  readonly failure?: Failure;
}

export function handoffConflict(message: string): Failure {
  return { type: "HandoffConflict", message };
}

function refuse(message: string): Verdict {
  return { failure: handoffConflict(message) };
}

/** How many earlier handoffs' endings META keeps. Few, since every append pays for META's size. */
const EARLIER_ENDS_KEPT = 4;

const ALREADY_CLOSED = "The handoff is already closed.";

/** Applies `changes` and raises the revision. A change to undefined removes its attribute. */
function moveOn(handoff: Partial<HandoffState>, changes: Partial<HandoffState>): Verdict {
  return {
    next: givenOnly({ ...handoff, ...changes, revision: (handoff.revision ?? 0) + 1 }) as HandoffState,
  };
}

/** What a handoff keeps as it passes from one holder to the next. */
function unclaimed(handoff: HandoffState, now: number): Partial<HandoffState> {
  return {
    id: handoff.id,
    revision: handoff.revision,
    reason: handoff.reason,
    priority: handoff.priority,
    requested_at: handoff.requested_at,
    region: handoff.region,
    earlier: handoff.earlier,
    handled_ms: handledMsOf(handoff, now),
  };
}

function giveTo(handoff: HandoffState, holder: Partial<HandoffState>, now: number): Verdict {
  return moveOn(unclaimed(handoff, now), { ...holder, claimed_at: now, status: "CLAIMED" });
}

function lastHolderOf(handoff: HandoffState): Person | undefined {
  return handoff.agent_id ? { id: handoff.agent_id, name: handoff.agent_name ?? "" } : handoff.last_holder;
}

/** `caller` is undefined for the schedule. A requeued handoff keeps its place in line. */
function release(
  handoff: HandoffState,
  outcome: HandoffOutcome,
  caller: Caller | undefined,
  now: number,
): Verdict {
  const how = { outcome, released_by: caller?.id };
  const holder = lastHolderOf(handoff);
  if (outcome === "REQUEUE") {
    return moveOn(unclaimed(handoff, now), {
      ...how,
      status: "WAITING",
      requeued_at: now,
      last_holder: holder,
    });
  }
  const isAnotherPerson = caller?.kind === "supervisor" && caller.id !== holder?.id;
  return moveOn(handoff, {
    ...how,
    status: "CLOSED",
    closed_at: now,
    closer_name: isAnotherPerson ? caller.name : undefined,
    agent_id: holder?.id,
    agent_name: holder?.name,
    last_holder: undefined,
  });
}

function judgeRequest(handoff: HandoffState | undefined, move: Request, now: number): Verdict {
  const priority = move.priority;
  if (handoff && handoff.status !== "CLOSED")
    return priority > handoff.priority ? moveOn(handoff, { priority }) : {};
  const request = { id: move.handoffId, reason: move.reason, priority, region: move.region };
  const earlier = handoff ? endsOf(handoff).slice(-EARLIER_ENDS_KEPT) : undefined;
  return moveOn(
    { revision: handoff?.revision, earlier },
    { ...request, status: "WAITING", requested_at: now },
  );
}

function judgeClaim(meta: MetaItem, move: Claim, caller: Caller, now: number): Verdict {
  const handoff = meta.handoff;
  if (!handoff || handoff.status === "CLOSED") {
    return refuse("The session is with the bot, so there is nothing to claim.");
  }
  if (handoff.status === "CLAIMED") {
    if (handoff.agent_id === caller.id) return {};
    if (caller.kind !== "supervisor" && idleMsOf(meta, handoff, now) < move.idleAfterMs) {
      return refuse("Another agent has claimed it. A supervisor can take it over.");
    }
  }
  // The handoff moves to the claimer's Region: the holder's heartbeats reach it first, and after a
  // failover the Region that took the request is down.
  return giveTo(handoff, { agent_id: caller.id, agent_name: caller.name, region: move.region }, now);
}

function judgeTransfer(handoff: HandoffState, move: Transfer, caller: Caller, now: number): Verdict {
  if (handoff.status === "CLOSED") return refuse(ALREADY_CLOSED);
  const isThere = handoff.agent_id === move.agentId;
  if (isThere && handoff.transferred_by?.id === caller.id) return {};
  if (caller.kind === "agent" && handoff.agent_id !== caller.id) {
    return refuse("Only the claim's holder or a supervisor can transfer it.");
  }
  if (isThere) return {};
  if (!move.agentName) return refuse("That agent is not available. Choose another, or requeue the handoff.");
  const transferred_by = { id: caller.id, name: caller.name };
  return giveTo(handoff, { agent_id: move.agentId, agent_name: move.agentName, transferred_by }, now);
}

function judgeRelease(handoff: HandoffState, move: Release, caller: Caller, now: number): Verdict {
  const isAgent = caller.kind === "agent";
  if (handoff.outcome === move.outcome && (!isAgent || handoff.released_by === caller.id)) return {};
  if (handoff.status === "CLOSED") return refuse(ALREADY_CLOSED);
  if (isAgent && handoff.agent_id !== caller.id) {
    return refuse("Only the claim's holder or a supervisor can release it.");
  }
  return release(handoff, move.outcome, caller, now);
}

function judgeOverdue(meta: MetaItem, handoff: HandoffState, move: Overdue, now: number): Verdict {
  if (handoff.outcome === "TIMED_OUT" || handoff.outcome === "EXPIRED") return {};
  // The handoff is closed, but its event was never published. Succeeding lets the later steps
  // publish it.
  if (meta.handoff_queue === "UNANNOUNCED") return {};
  if (handoff.status === "CLOSED") return refuse(ALREADY_CLOSED);
  const outcome = overdueAs(meta, handoff, move, now);
  if (outcome) return release(handoff, outcome, undefined, now);
  const isRequeuedBySchedule = handoff.outcome === "REQUEUE" && !handoff.released_by;
  return isRequeuedBySchedule ? {} : refuse("The handoff is not overdue.");
}

export function judge(meta: MetaItem, move: Move, caller: Caller, now: number): Verdict {
  const handoff = meta.handoff;
  if (move.kind === "request") return judgeRequest(handoff, move, now);
  if (move.kind === "claim") return judgeClaim(meta, move, caller, now);
  if (handoff?.id !== move.handoffId) {
    return refuse("This handoffId is not the session's latest. Read the session again.");
  }
  if (move.kind === "transfer") return judgeTransfer(handoff, move, caller, now);
  if (move.kind === "release") return judgeRelease(handoff, move, caller, now);
  return judgeOverdue(meta, handoff, move, now);
}
