// The items of the erasure table. Each subject (a customer or a session) has a partition, keyed by
// a keyed hash of its id.

import type { ErasureStatus } from "./api.js";
import { digits } from "./digits.js";
import type { Item, Key } from "./items.js";
import { sortableTime } from "./turn-id.js";

export const ERASURE_VERSION = 1;
export const ERASURE_RETENTION_DAYS = 730;

export const RECORD_PREFIX = "ERASURE#";
/** Starts a checkpoint's sort key. Stored items have this prefix, so it cannot be renamed. */
export const CHECKPOINT_PREFIX = "NOTE#";

export const HASH_WIDTH = 40;

/** An erasure id is `<subject's hash>-<time>-<random tail>`, so it leads straight to its record. */
export const ERASURE_ID_PATTERN = `[0-9a-f]{${digits(HASH_WIDTH)}}-[0-9]{13}-[0-9a-f]{8}`;

/** Whose data is exported or erased. */
export interface Subject {
  readonly kind: "customer" | "session";
  readonly id: string;
}

/** The audit record of one request. */
export interface ErasureRecord extends Item {
  readonly subject_kind: Subject["kind"];
  readonly status: ErasureStatus;
  readonly sessions_erased: number;
  readonly items_erased: number;
  readonly requested_by: string;
  readonly requested_at: number;
  /**
   * The last pass found nothing new. The counts are final, and only the checkpoints are left to
   * delete.
   */
  readonly verified?: boolean;
  readonly completed_at?: number;
}

/**
 * How far an erasure has got with one session. "Marking" a session replaces its META with a
 * tombstone. That takes the session out of the customer index, so from then on only this item leads
 * to it.
 */
export interface ErasureCheckpoint extends Item {
  readonly session_id: string;
  /** Tells the session from a later one with its id. Absent if the id named no session. */
  readonly created_at?: number;
  readonly marked_at?: number;
  readonly item_count: number;
  /** The sort key of the last item in `item_count`. */
  readonly counted_through: string;
  readonly emptied?: boolean;
  /**
   * Emptied a second time, late enough that every write that was in flight at `marked_at` had
   * ended.
   */
  readonly verified?: boolean;
}

export function makeErasureId(subjectHash: string, time: number, uuid: string): string {
  return `${subjectHash}-${sortableTime(time)}-${uuid.slice(0, 8)}`;
}

export function recordKey(erasureId: string): Key {
  return { pk: erasureId.slice(0, HASH_WIDTH), sk: `${RECORD_PREFIX}${erasureId.slice(HASH_WIDTH + 1)}` };
}

export function erasureIdOf(record: Key): string {
  return `${record.pk}-${record.sk.slice(RECORD_PREFIX.length)}`;
}

export function checkpointPrefix(record: Key): string {
  return `${CHECKPOINT_PREFIX}${record.sk.slice(RECORD_PREFIX.length)}#`;
}
