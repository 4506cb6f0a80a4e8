// Reads and writes the summaries of the generation that `meta` names.

import { DeleteCommand, PutCommand } from "@aws-sdk/lib-dynamodb";
import { tokensOf } from "../../client/sizes.js";
import { ITEM_VERSION, type MetaItem, type SummaryItem } from "../../model/items.js";
import { END, summaryKey, summaryPrefix, turnIdOf } from "../../model/keys.js";
import { removalsOf } from "../../model/removals.js";
import { isSummaryRewound } from "../../model/rewinds.js";
import { itemTtl } from "../../model/session.js";
import { pack, unpackItem } from "../shared/gzip.js";
import { conditionHeld, dynamodb, itemsIn, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { setting } from "../shared/settings.js";
import { turnsBetween } from "../shared/turns.js";

export type Coverage = Pick<SummaryItem, "through_turn_id" | "turn_count" | "covered_bytes">;

export type Draft = Coverage &
  Pick<SummaryItem, "source" | "basis" | "shortfall"> & { readonly text: string };

const GZIP_ABOVE_BYTES = Number(setting("GZIP_ABOVE_BYTES"));

/**
 * Of two summaries that end at the same turn, the more up to date stays, whichever is written last.
 * No parentheses are nested, because each level makes the local engine's parser several times
 * slower.
 */
const IS_IMPROVEMENT = `attribute_not_exists(pk) OR redactions < :redactions
  OR (redactions = :redactions AND basis < :basis)
  OR (redactions = :redactions AND basis = :basis AND turn_count < :count)
  OR (redactions = :redactions AND basis = :basis AND turn_count = :count AND shortfall < :shortfall)`;

export async function turnIdsBetween(meta: MetaItem, after: string, through = END): Promise<string[]> {
  const ids = [];
  for await (const turn of turnsBetween(meta, after, through)) ids.push(turnIdOf(turn));
  return ids;
}

/** Newest first, down to the one through `oldest`. Read one at a time, as the first is nearly always enough. */
export async function* summariesOf(meta: MetaItem, oldest = ""): AsyncGenerator<SummaryItem> {
  const from = summaryPrefix(meta.generation);
  const to = oldest === "" ? `${from}${END}` : summaryKey(meta.session_id, meta.generation, oldest).sk;
  const pageSize = oldest === "" ? 1 : undefined;
  for await (const item of itemsIn<SummaryItem>(meta.session_id, { from, to, pageSize }))
    if (!isSummaryRewound(meta, item)) yield unpackItem(item);
}

export function summaryFrom(meta: MetaItem, draft: Draft): SummaryItem {
  return {
    ...draft,
    ...summaryKey(meta.session_id, meta.generation, draft.through_turn_id),
    v: ITEM_VERSION,
    ttl: itemTtl(meta),
    tokens: tokensOf(draft.text),
    redactions: removalsOf(meta),
    created_at: Date.now(),
    ...(meta.stable_window && { is_step: true }),
  };
}

export async function writeSummary(summary: SummaryItem): Promise<void> {
  const { text = "", ...rest } = summary;
  const write = new PutCommand({
    TableName: SESSIONS_TABLE,
    Item: Buffer.byteLength(text) > GZIP_ABOVE_BYTES ? { ...rest, ...pack({ text }) } : summary,
    ConditionExpression: IS_IMPROVEMENT.replace(/\s+/g, " "),
    ExpressionAttributeValues: {
      ":redactions": removalsOf(summary),
      ":basis": summary.basis,
      ":count": summary.turn_count,
      ":shortfall": summary.shortfall,
    },
  });
  await conditionHeld(dynamodb.send(write));
}

/** Leaves alone another summary that has taken its place. */
export async function deleteSummary({ pk, sk, redactions, created_at }: SummaryItem): Promise<void> {
  const deletion = new DeleteCommand({
    TableName: SESSIONS_TABLE,
    Key: { pk, sk },
    ConditionExpression: "redactions = :redactions AND created_at = :created_at",
    ExpressionAttributeValues: { ":redactions": redactions, ":created_at": created_at },
  });
  await conditionHeld(dynamodb.send(deletion));
}
