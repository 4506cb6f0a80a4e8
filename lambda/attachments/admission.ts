// Whether a session, as it was just read, accepts a turn's files.

import { whyNotItsSession } from "../../model/admission.js";
import type { Failure } from "../../model/errors.js";
import type { MetaItem } from "../../model/items.js";
import type { StoreRequest } from "../../model/lambda-calls.js";
import { isTimeRewound } from "../../model/rewinds.js";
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
  const { agentId, begunAt = Infinity } = request;
  const { handoff } = meta;
  if (agentId && (handoff?.status !== "CLAIMED" || handoff.agent_id !== agentId)) return NOT_THE_HOLDER;
  return whyNotItsSession(meta, { ...request, since: begunAt });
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
