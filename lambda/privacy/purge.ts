// Clearing, expiry and erasure share one rule: an item is dead, and is deleted, unless it belongs
// to a live META's current generation.

import { paginateQuery } from "@aws-sdk/lib-dynamodb";
import type { Item } from "../../model/items.js";
import { META, partitionKey } from "../../model/keys.js";
import { isLeftOver, isLive } from "../../model/session.js";
import { purgeFiles } from "../attachments/objects.js";
import { dynamodb, readMeta, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { deleteItems } from "../shared/batches.js";
import { enqueue } from "./sweep-queue.js";
import { finishedInTime } from "./timing.js";

const PAGE_SIZE = 250;

export type ExpiringKey = Pick<Item, "pk" | "sk" | "ttl">;

/** The keys of a session's dead items in key order, a page at a time. META is never among them. */
export async function* deadKeys(sessionId: string, deadline: AbortSignal): AsyncGenerator<ExpiringKey[]> {
  const pages = paginateQuery(
    { client: dynamodb, pageSize: PAGE_SIZE },
    {
      TableName: SESSIONS_TABLE,
      KeyConditionExpression: "pk = :pk",
      ExpressionAttributeValues: { ":pk": partitionKey(sessionId) },
      ExpressionAttributeNames: { "#ttl": "ttl" },
      ProjectionExpression: "pk, sk, #ttl",
      ConsistentRead: true,
    },
  );
  for await (const page of pages) {
    const keys = (page.Items as ExpiringKey[]).filter(({ sk }) => sk !== META);
    if (keys.length === 0) continue;
    deadline.throwIfAborted();
    // META is read after the page. An item is always written after its META, so this META is at
    // least as new as every item on the page, and the items of a session that has just taken over
    // the id are never deleted.
    const meta = await readMeta(sessionId);
    yield isLive(meta, Date.now()) ? keys.filter((key) => isLeftOver(key, meta)) : keys;
  }
}

export async function purge(
  sessionId: string,
  deadline: AbortSignal,
  isLeftToTtl: (key: ExpiringKey) => boolean = () => false,
): Promise<void> {
  for await (const keys of deadKeys(sessionId, deadline)) {
    await deleteItems(
      SESSIONS_TABLE,
      keys.filter((key) => !isLeftToTtl(key)),
    );
  }
  await purgeFiles(sessionId, deadline);
}

export async function purgeOrHandOver(sessionId: string, deadline: AbortSignal): Promise<void> {
  if (!(await finishedInTime(purge(sessionId, deadline), deadline))) {
    await enqueue({ job: "purge", sessionId }, 0);
  }
}
