// Erases one session in steps, each recorded on its checkpoint, so that any run can take over from another.

import { PutCommand } from "@aws-sdk/lib-dynamodb";
import {
  ERASURE_VERSION,
  checkpointPrefix,
  type ErasureCheckpoint,
  type ErasureRecord,
} from "../../../model/erasure.js";
import { ITEM_VERSION, type Key, type StoredMeta, type Tombstone } from "../../../model/items.js";
import { purgeFiles } from "../../attachments/objects.js";
import { conditionHeld, dynamodb, readMeta, SESSIONS_TABLE } from "../../shared/sessions-table.js";
import { deleteItems } from "../../shared/batches.js";
import { deadKeys } from "../purge.js";
import { settleMs } from "../timing.js";
import { change, putIfAbsent, reread } from "./table.js";

export function openCheckpoint(
  record: ErasureRecord,
  sessionId: string,
  createdAt: number | undefined,
): Promise<ErasureCheckpoint> {
  return putIfAbsent<ErasureCheckpoint>({
    pk: record.pk,
    sk: `${checkpointPrefix(record)}${createdAt ?? ""}#${sessionId}`,
    v: ERASURE_VERSION,
    ttl: record.ttl,
    session_id: sessionId,
    created_at: createdAt,
    // META counts as an item.
    item_count: createdAt === undefined ? 0 : 1,
    counted_through: "#",
  });
}

/**
 * Whether META is still that of the checkpoint's session. The start time is enough to tell, since a
 * session never passes to another customer.
 */
function isStillToMark(checkpoint: ErasureCheckpoint, meta: StoredMeta | undefined): meta is StoredMeta {
  return meta !== undefined && meta.erased_at === undefined && meta.created_at === checkpoint.created_at;
}

function replaceByTombstone({ pk, sk, ttl, generation }: StoredMeta): Promise<boolean> {
  const tombstone: Tombstone = { pk, sk, v: ITEM_VERSION, ttl, generation, erased_at: Date.now() };
  const put = new PutCommand({
    TableName: SESSIONS_TABLE,
    Item: tombstone,
    // Fails if the session was cleared since it was read, or expired and gave its id to another.
    ConditionExpression: "generation = :read",
    ExpressionAttributeValues: { ":read": generation },
  });
  return conditionHeld(dynamodb.send(put));
}

/**
 * Replaces the session's META with a tombstone, after which the session refuses every read and
 * write.
 */
export async function mark(checkpoint: ErasureCheckpoint): Promise<ErasureCheckpoint> {
  if (checkpoint.marked_at !== undefined) return checkpoint;
  let meta = await readMeta(checkpoint.session_id);
  while (isStillToMark(checkpoint, meta) && !(await replaceByTombstone(meta)))
    meta = await readMeta(checkpoint.session_id);
  return (await change(checkpoint, { marked_at: Date.now() })) ?? checkpoint;
}

/** As DynamoDB sorts, by UTF-8 bytes. */
function sortsAfter(key: Key, sk: string): boolean {
  return Buffer.compare(Buffer.from(key.sk), Buffer.from(sk)) > 0;
}

/** Counts items before they are deleted, and each once: the checkpoint remembers where counting stopped. */
async function count(checkpoint: ErasureCheckpoint, keys: Key[]): Promise<ErasureCheckpoint> {
  const uncounted = keys.filter((key) => sortsAfter(key, checkpoint.counted_through));
  const last = uncounted.at(-1);
  if (!last) return checkpoint;
  const counted = await change(
    checkpoint,
    { item_count: checkpoint.item_count + uncounted.length, counted_through: last.sk },
    { text: "counted_through = :read", values: { ":read": checkpoint.counted_through } },
  );
  if (counted) return counted;
  const current = await reread(checkpoint);
  return current ? count(current, keys) : checkpoint;
}

/**
 * Does whatever is due: marks the session, deletes its items, or deletes again once writes that
 * were in flight have ended.
 */
export async function advance(found: ErasureCheckpoint, deadline: AbortSignal): Promise<void> {
  if (found.verified) return;
  let checkpoint = await mark(found);
  const settled = Date.now() >= (checkpoint.marked_at ?? Infinity) + settleMs();
  if (checkpoint.emptied && !settled) return;

  deadline.throwIfAborted();
  for await (const keys of deadKeys(checkpoint.session_id, deadline)) {
    checkpoint = await count(checkpoint, keys);
    await deleteItems(SESSIONS_TABLE, keys);
  }
  await purgeFiles(checkpoint.session_id, deadline);
  await change(checkpoint, settled ? { emptied: true, verified: true } : { emptied: true });
}
