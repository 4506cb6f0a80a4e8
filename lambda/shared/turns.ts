// Reads the turns of the generation that `meta` names. Gzipped turns are not unpacked.

import type { DedupItem, MetaItem, TurnItem } from "../../model/items.js";
import { dedupKey, END, turnKey, turnPrefix } from "../../model/keys.js";
import { isTurnRewound } from "../../model/rewinds.js";
import { justAfter } from "../../model/turn-id.js";
import { itemsIn, readItem } from "./sessions-table.js";

/**
 * The turns after `after` ("" for the start) and up to `through`, including those that a rewind has
 * removed but not yet deleted.
 */
export function storedBetween(meta: MetaItem, after: string, through = END): AsyncGenerator<TurnItem> {
  const prefix = turnPrefix(meta.generation);
  const from = after === "" ? prefix : `${prefix}${justAfter(after)}`;
  return itemsIn<TurnItem>(meta.session_id, { from, to: `${prefix}${justAfter(through)}` });
}

/** The conversation's turns after `after` ("" for the start) and up to `through`. */
export async function* turnsBetween(meta: MetaItem, after: string, through = END): AsyncGenerator<TurnItem> {
  for await (const turn of storedBetween(meta, after, through)) {
    if (!isTurnRewound(meta, turn)) yield turn;
  }
}

export async function* turnsNewestFirst(meta: MetaItem): AsyncGenerator<TurnItem> {
  const from = turnPrefix(meta.generation);
  for await (const turn of itemsIn<TurnItem>(meta.session_id, {
    from,
    to: `${from}${END}`,
    descending: true,
  })) {
    if (!isTurnRewound(meta, turn)) yield turn;
  }
}

export async function turnWithId(meta: MetaItem, turnId: string): Promise<TurnItem | undefined> {
  const turn = await readItem<TurnItem>(turnKey(meta.session_id, meta.generation, turnId));
  return turn && !isTurnRewound(meta, turn) ? turn : undefined;
}

export async function turnWithResponseId(meta: MetaItem, responseId: string): Promise<TurnItem | undefined> {
  const turnId = (await readDedup(meta, responseId))?.turn_id;
  return turnId ? turnWithId(meta, turnId) : undefined;
}

export function readDedup(meta: MetaItem, responseId: string): Promise<DedupItem | undefined> {
  return readItem(dedupKey(meta.session_id, meta.generation, responseId));
}
