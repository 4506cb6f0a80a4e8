import { makeErasureId, recordKey } from "../../model/erasure.js";
import { CUSTOMER_INDEX, HANDOFF_INDEX, metaKey, SESSIONS_INDEX, turnKey } from "../../model/keys.js";
import { makeTurnId } from "../../model/turn-id.js";
import type { Wire } from "../support/dynamodb/engine.js";
import { check } from "./check/check.js";
import { newLedger, type SentTurn, type SessionRecord, tagFor, tagOf } from "./ledger.js";

export const GENERATION = 1_700_000_000_000;
export const idAt = (position: number) => makeTurnId(GENERATION + position, 0, "0a1b2c3d");
export const keyAt = (position: number, sessionId = "s1") => turnKey(sessionId, GENERATION, idAt(position));

/** A run that went well: s1 has its turns and a handoff behind it, and s2's customer was erased. */
function soundRun(length = 3) {
  const sent: SentTurn[] = Array.from({ length }, (_, n) => ({
    responseId: `m${n}`,
    role: "USER",
    content: tagFor("s1", `m${n}`),
    outcome: n === 1 ? "queued" : "stored",
    ids: n === 1 ? [] : [idAt(n)],
  }));
  const watched = sent.map(tagOf);
  const kept: SessionRecord = { sessionId: "s1", customerId: "c-1", turns: sent, claims: [1], watched };
  const erasureId = makeErasureId("f".repeat(40), GENERATION, "0a1b2c3d");
  const erasure = { of: "customer", erasureId } as const;
  const ledger = newLedger();
  ledger.sessions.push(kept, { sessionId: "s2", customerId: "c-2", turns: [], claims: [], erasure });

  const meta: Wire = { ...metaKey("s1"), generation: GENERATION, customer_id: "c-1", turn_count: length };
  meta.handoff = { status: "CLOSED" };
  const turns = sent.map(({ responseId, role, content }, n) => ({
    ...keyAt(n),
    response_id: responseId,
    role,
    content,
  }));
  const tombstone: Wire = { ...metaKey("s2"), v: 1, ttl: 1, generation: GENERATION, erased_at: GENERATION };
  const items: Wire[] = [tombstone, meta, ...turns];
  const erasures: Wire[] = [{ ...recordKey(erasureId), status: "COMPLETE" }];
  const index: Wire[] = [{ ...meta }];
  const queues = { Queue: 0 };
  const stored = {
    items,
    queues,
    deadLetters: [] as string[],
    redis: [] as string[],
    others: { erasures, [CUSTOMER_INDEX]: index, [HANDOFF_INDEX]: [], [SESSIONS_INDEX]: [] },
  };
  return { ledger, stored, kept, sent, watched, meta, turns, tombstone, items, erasures, index, queues };
}

export type Run = ReturnType<typeof soundRun>;

export function kindsAfter(doctor: (run: Run) => unknown, length?: number) {
  const run = soundRun(length);
  doctor(run);
  return check(run.ledger, run.stored).map(({ kind }) => kind);
}
