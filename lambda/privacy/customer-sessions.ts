import { paginateQuery } from "@aws-sdk/lib-dynamodb";
import type { Subject } from "../../model/erasure.js";
import type { CustomerIndexEntry, MetaItem, StoredMeta } from "../../model/items.js";
import { CUSTOMER_INDEX } from "../../model/keys.js";
import { dynamodb, SESSIONS_TABLE } from "../shared/sessions-table.js";

/** What the index lists, expired sessions included. It can be stale, so check each with `belongsTo`. */
export async function* indexedSessionIds(customerId: string): AsyncGenerator<string> {
  const pages = paginateQuery(
    { client: dynamodb },
    {
      TableName: SESSIONS_TABLE,
      IndexName: CUSTOMER_INDEX,
      KeyConditionExpression: "customer_id = :customer",
      ExpressionAttributeValues: { ":customer": customerId },
    },
  );
  for await (const page of pages) {
    yield* (page.Items as CustomerIndexEntry[]).map((entry) => entry.session_id);
  }
}

export function belongsTo(subject: Subject, meta: StoredMeta | undefined): meta is MetaItem {
  if (!meta || meta.erased_at !== undefined) return false;
  return (subject.kind === "customer" ? meta.customer_id : meta.session_id) === subject.id;
}
