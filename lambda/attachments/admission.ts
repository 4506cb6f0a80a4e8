// Whether a session, as it was just read, accepts a turn's files.

import {
  A_GUESTS_SESSION,
  ANOTHER_CUSTOMERS_SESSION,
  BEFORE_THE_CLEAR,
  type Failure,
} from "../../model/errors.js";
import type { MetaItem } from "../../model/items.js";
import type { StoreRequest } from "../../model/lambda-calls.js";
import { isExchangeRewound, isTimeRewound, REWOUND } from "../../model/rewinds.js";
import { timeOf } from "../../model/turn-id.js";
import { isReusable } from "../turns/rewind/reuse.js";
import { unpackItem } from "../shared/gzip.js";
import { readDedup, turnWithId } from "../shared/turns.js";

const NOT_THE_HOLDER: Failure = {
  type: "HandoffConflict",
  message: "Only the agent who holds the claim can attach a file. Claim the conversation first.",
};

/** Refuses what `appendTurn` or `reply` would, so that no file is left without its turn. */
export function whyRefused(meta: MetaItem, request: StoreRequest): Failure | undefined {
  const { agentId, customerId, asGuest, responseId, begunAt = Infinity } = request;
  const { customer_id: owner, handoff } = meta;
  if (agentId && (handoff?.status !== "CLAIMED" || handoff.agent_id !== agentId)) return NOT_THE_HOLDER;
  if (customerId && owner !== customerId) return owner ? ANOTHER_CUSTOMERS_SESSION : A_GUESTS_SESSION;
  if (asGuest && owner && begunAt >= (meta.signed_in_at ?? meta.created_at)) return ANOTHER_CUSTOMERS_SESSION;
  if (begunAt < (meta.cleared_at ?? 0)) return BEFORE_THE_CLEAR;
  return isTimeRewound(meta, begunAt) || isExchangeRewound(meta, responseId, begunAt) ? REWOUND : undefined;
}

/**
 * Which of the request's files may be stored. Before their turn is stored, all of them. After that
 * only those that the turn names, so that a redelivery cannot bring back what a redaction or a
 * rewind has deleted.
 */
export async function wantedFiles(
  meta: MetaItem,
  { responseId, files }: StoreRequest,
): Promise<StoreRequest["files"]> {
  const dedup = await readDedup(meta, responseId);
  if (dedup?.rewound || dedup?.redacted) return [];
  if (!dedup?.turn_id) return files;
  const turn = await turnWithId(meta, dedup.turn_id);
  if (!turn) return isTimeRewound(meta, timeOf(dedup.turn_id)) && !isReusable(meta, responseId) ? [] : files;
  const named = unpackItem(turn).attachments ?? [];
  return files.filter((file) => named.some(({ id }) => id === file.id));
}
