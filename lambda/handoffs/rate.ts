// The write to the record decides which rating stands. The steps after it are safe to repeat, so a retry finishes them.

import { isLowRating } from "../../model/flags.js";
import { closerIdOf } from "../../model/handoff-records.js";
import type { HandoffRecord, HandoffState, MetaItem } from "../../model/items.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { HANDOFF_RATING } from "../../model/metrics.js";
import { flagSession } from "../review/flags.js";
import { emitMetric } from "../shared/metrics.js";
import { Refusal } from "../shared/refusal.js";
import { readItem, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { updateIf } from "../shared/update.js";
import { storedRecordsOf } from "./records.js";

type Rating = PrivacyActions["rateHandoff"]["input"];

const conflict = (message: string): Refusal => new Refusal({ type: "HandoffConflict", message });
const NOT_CLOSED = "The session has no closed handoff with this handoffId.";

async function findRecord({ meta, handoffId }: Rating): Promise<HandoffRecord> {
  for await (const record of storedRecordsOf(meta.session_id, meta.created_at))
    if (record.handoff.id === handoffId) return record;
  throw conflict(NOT_CLOSED);
}

/** Stores the rating unless the handoff has one, and gives the handoff with whichever stands. */
async function store(record: HandoffRecord, { rating, comment }: Rating): Promise<HandoffState> {
  const rated = await updateIf<HandoffRecord>(SESSIONS_TABLE, record, {
    update: `SET handoff.rating = :rating${comment ? ", handoff.rating_comment = :comment" : ""}`,
    condition: "attribute_exists(pk) AND attribute_not_exists(handoff.rating)",
    values: { ":rating": rating, ":comment": comment || undefined },
  });
  if (rated) emitMetric(HANDOFF_RATING, rating, "NoUnit");
  const stored = rated ?? (await readItem<HandoffRecord>({ pk: record.pk, sk: record.sk }));
  if (!stored) throw conflict(NOT_CLOSED);
  return stored.handoff;
}

/**
 * Copies the rating to META, which is all that `updates` reads. The write also signals the
 * customer's other tabs.
 */
async function stopAsking(meta: MetaItem, { id, rating }: HandoffState): Promise<void> {
  await updateIf(SESSIONS_TABLE, meta, {
    update: "SET handoff.rating = :rating",
    condition: "handoff.id = :id",
    values: { ":rating": rating, ":id": id },
  });
}

export async function rateHandoff(input: Rating): Promise<HandoffState> {
  const record = await findRecord(input);
  if (!closerIdOf(record.handoff))
    throw conflict("Only a handoff that an agent or a supervisor closed can be rated.");
  const handoff = await store(record, input);
  if (isLowRating(handoff.rating ?? input.rating))
    await flagSession(input.meta, { reason: "LOW_RATING", handoff_id: handoff.id });
  await stopAsking(input.meta, handoff);
  if (handoff.rating !== input.rating || (handoff.rating_comment ?? "") !== input.comment)
    throw conflict("The handoff has been rated already.");
  return handoff;
}
