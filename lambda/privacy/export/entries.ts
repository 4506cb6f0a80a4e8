// Walks everything stored for a subject in a fixed order: by session id, then by sort key.

import type { Subject } from "../../../model/erasure.js";
import { SESSION_NOT_FOUND } from "../../../model/errors.js";
import type {
  HandoffRecord,
  ItemKind,
  MetaItem,
  NoteItem,
  SummaryItem,
  TurnItem,
} from "../../../model/items.js";
import { END, isOfKind, notePrefix, replacedPrefix, summaryPrefix, turnPrefix } from "../../../model/keys.js";
import { isSummaryRewound, isTurnRewound } from "../../../model/rewinds.js";
import { recordsOf } from "../../handoffs/records.js";
import { unpackItem } from "../../shared/gzip.js";
import { Refusal } from "../../shared/refusal.js";
import { itemsIn, readMeta } from "../../shared/sessions-table.js";
import { inBatches } from "../../shared/batches.js";
import { belongsTo, indexedSessionIds } from "../customer-sessions.js";
import type { Position } from "./token.js";

const IDS_AT_ONCE = 1000;
const ITEMS_AT_ONCE = 256;

type Exported = TurnItem | SummaryItem | NoteItem | HandoffRecord;

/** Gives a session's items of one kind whose keys come after `lastSeen`. */
type Reader = (meta: MetaItem, lastSeen: string) => AsyncGenerator<Exported>;

/** In key order. A new kind must say whether it is exported. */
const READERS: Record<ItemKind, Reader | undefined> = {
  note: under(notePrefix),
  dedup: undefined,
  flags: undefined,
  handoff: handoffsAfter,
  replaced: under(replacedPrefix),
  meta: undefined,
  summary: under(summaryPrefix),
  turn: under(turnPrefix),
};

export interface Entry {
  readonly meta: MetaItem;
  /** Unpacked. Absent in the entry that opens a session, which may be all there is of it. */
  readonly item?: Exported;
}

/** Ids hold no control character, so no key lies between a key and that key with a space after it. */
const NEXT = " ";

/**
 * Sorts by id. The index is ordered by last update, so an append between two pages would move a
 * session, and it would be exported twice or not at all.
 */
async function* sessionIdsInOrder(customerId: string, after: string): AsyncGenerator<string> {
  let lowest: string[] = [];
  for await (const ids of inBatches(indexedSessionIds(customerId), IDS_AT_ONCE)) {
    lowest = [...new Set([...lowest, ...ids.filter((id) => id > after)])].sort().slice(0, IDS_AT_ONCE);
  }
  yield* lowest;
  const lastOfFullBatch = lowest[IDS_AT_ONCE - 1];
  if (lastOfFullBatch !== undefined) yield* sessionIdsInOrder(customerId, lastOfFullBatch);
}

async function* sessionIdsFrom(subject: Subject, position: Position | undefined): AsyncGenerator<string> {
  if (subject.kind === "session") {
    yield subject.id;
    return;
  }
  if (position) yield position.sessionId;
  yield* sessionIdsInOrder(subject.id, position?.sessionId ?? "");
}

function isRewound(meta: MetaItem, item: TurnItem | SummaryItem): boolean {
  if (isOfKind(item, "summary")) return isSummaryRewound(meta, item);
  return isOfKind(item, "turn") && isTurnRewound(meta, item);
}

function under(prefixOf: (generation: number) => string): Reader {
  return async function* (meta, lastSeen) {
    const prefix = prefixOf(meta.generation);
    const from = lastSeen > prefix ? `${lastSeen}${NEXT}` : prefix;
    const range = { from, to: `${prefix}${END}`, pageSize: ITEMS_AT_ONCE };
    if (range.from > range.to) return;
    for await (const item of itemsIn<TurnItem | SummaryItem | NoteItem>(meta.session_id, range)) {
      if (isOfKind(item, "note")) yield item;
      else if (!isRewound(meta, item)) yield unpackItem(item);
    }
  };
}

async function* handoffsAfter(meta: MetaItem, lastSeen: string): AsyncGenerator<HandoffRecord> {
  if (!meta.handoff) return;
  for await (const record of recordsOf(meta)) if (record.sk > lastSeen) yield record;
}

async function* entriesOf(meta: MetaItem, position: Position | undefined): AsyncGenerator<Entry> {
  // A session that was cleared between two pages starts over.
  const resumes = position?.sessionId === meta.session_id && position.generation === meta.generation;
  if (!resumes) yield { meta };
  const lastSeen = resumes ? position.sk : "";

  for (const read of Object.values(READERS)) {
    for await (const item of read?.(meta, lastSeen) ?? []) yield { meta, item };
  }
}

export async function* entriesAfter(subject: Subject, position: Position | undefined): AsyncGenerator<Entry> {
  for await (const sessionId of sessionIdsFrom(subject, position)) {
    const meta = await readMeta(sessionId);
    if (belongsTo(subject, meta)) yield* entriesOf(meta, position);
    else if (subject.kind === "session") throw new Refusal(SESSION_NOT_FOUND);
  }
}
