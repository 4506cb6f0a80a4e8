// Previews are read from the turns each time. None is stored, so none can outlive a redaction or an erasure.

import { isForCustomer } from "../../model/customer-view.js";
import type { MetaItem, TurnItem } from "../../model/items.js";
import { END, turnPrefix } from "../../model/keys.js";
import type { PreviewedSession, SessionBrief } from "../../model/lambda-calls.js";
import { isTurnRewound } from "../../model/rewinds.js";
import { isLive, statusOf } from "../../model/session.js";
import { unpackItem } from "../shared/gzip.js";
import { itemsIn, readMeta } from "../shared/sessions-table.js";

const PREVIEW_LENGTH = 140;
/** The turn that a preview needs is nearly always among the first two that are read. */
const TURNS_AT_ONCE = 2;
const MAX_TURNS_READ = 20;

/** One line, cut between whole characters. */
function shortened(text: string): string {
  const line = text.trim().replace(/\s+/g, " ");
  if (line.length <= PREVIEW_LENGTH) return line;
  const cut = new Intl.Segmenter().segment(line).containing(PREVIEW_LENGTH - 1);
  return `${line.slice(0, cut?.index)}…`;
}

async function previewOf(
  meta: MetaItem,
  descending: boolean,
  isWanted: (turn: TurnItem) => boolean,
): Promise<string | undefined> {
  const from = turnPrefix(meta.generation);
  const range = { from, to: `${from}${END}`, descending, pageSize: TURNS_AT_ONCE };
  let read = 0;
  for await (const turn of itemsIn<TurnItem>(meta.session_id, range)) {
    const text = isWanted(turn) && !isTurnRewound(meta, turn) ? unpackItem(turn).content : undefined;
    if (text?.trim()) return shortened(text);
    if (++read === MAX_TURNS_READ) break;
  }
  return undefined;
}

/**
 * The part of META that a list's row shows. A page of whole META items, with their state, could be
 * too large to send.
 */
export function briefOf(meta: MetaItem): SessionBrief {
  const { session_id, customer_id, turn_count, created_at, updated_at, ttl } = meta;
  return { session_id, customer_id, turn_count, created_at, updated_at, ttl, status: statusOf(meta) };
}

export function firstMessageOf(meta: MetaItem): Promise<string | undefined> {
  return previewOf(meta, false, (turn) => turn.role === "USER");
}

/**
 * Leaves out sessions that the customer index still lists, but that are gone or whose id another
 * customer has taken.
 */
export async function previewSessions(customerId: string, sessionIds: string[]): Promise<PreviewedSession[]> {
  const sessions = await Promise.all(
    sessionIds.map(async (sessionId) => {
      const meta = await readMeta(sessionId);
      if (!isLive(meta, Date.now()) || meta.customer_id !== customerId) return [];
      return [{ ...briefOf(meta), preview: await previewOf(meta, true, isForCustomer) }];
    }),
  );
  return sessions.flat();
}
