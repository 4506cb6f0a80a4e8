// A customer can edit a message that is still in the write-behind queue. The rewind then has no
// stored turn to start from, and removes nothing. When the replay delivers that message, the
// rewind's start moves back to the message's time, which also removes the turns that were queued
// after it.

import { unavailable } from "../../../model/errors.js";
import type { MetaItem, RewindRecord } from "../../../model/items.js";
import { turnIdOf } from "../../../model/keys.js";
import { removalsOf } from "../../../model/removals.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import { firstIdAt, timeOf } from "../../../model/turn-id.js";
import { deleteSummariesOver } from "../../privacy/summaries.js";
import { enqueue, leaveToQueue } from "../../privacy/sweep-queue.js";
import { updateIf } from "../../shared/update.js";
import { Refusal } from "../../shared/refusal.js";
import { SESSIONS_TABLE } from "../../shared/sessions-table.js";
import { turnsBetween } from "../../shared/turns.js";
import { settleMs, startDeadline } from "../../privacy/timing.js";
import { NO_TURNS, withTurn } from "./count.js";
import { deleteRewound } from "./delete.js";

/**
 * Where the rewind will start: at `time`, or just after the last agent's reply since then, because
 * no rewind removes a person's reply.
 */
async function startFor(meta: MetaItem, rewind: RewindRecord, time: number): Promise<string> {
  let start = firstIdAt(time);
  for await (const turn of turnsBetween(meta, start, rewind.from_turn_id)) {
    if (turn.role === "AGENT") start = firstIdAt(timeOf(turnIdOf(turn)) + 1);
  }
  return start;
}

/** Makes `rewind` start at `time`, and deletes whatever that removes. */
export async function reachBack(meta: MetaItem, rewind: RewindRecord, time: number): Promise<void> {
  const turnId = await startFor(meta, rewind, time);
  const serial = removalsOf(meta) + 1;
  const reaching = { ...rewind, from_turn_id: turnId, awaits_turn: undefined, moved_serial: serial };
  const rewinds = meta.rewinds?.map((each) => (each === rewind ? reaching : each));
  let kept = NO_TURNS;
  for await (const turn of turnsBetween(meta, "")) {
    if (!isTurnRewound({ ...meta, rewinds }, turn)) kept = withTurn(kept, turnIdOf(turn));
  }

  const { session_id: sessionId, generation } = meta;
  await enqueue({ job: "rewind", sessionId, generation, turnId }, settleMs());
  const written = await updateIf<MetaItem>(SESSIONS_TABLE, meta, {
    // Readers have seen the rewind already, so they hear of this as an edit.
    update:
      "SET rewinds = :rewinds, redactions = :serial, turn_count = :count, recent = :recent, " +
      "last_edited = :start ADD edits :one",
    condition:
      "generation = :generation AND turn_count = :read AND redactions < :serial AND " +
      "attribute_not_exists(erased_at)",
    values: {
      ":rewinds": rewinds,
      ":count": kept.turn_count,
      ":recent": kept.recent,
      ":generation": generation,
      ":read": meta.turn_count,
      ":serial": serial,
      ":start": turnId,
      ":one": 1,
    },
  });
  if (!written) throw new Refusal(unavailable("turns keep arriving"));
  await deleteSummariesOver(written, turnId, serial);
  await deleteRewound(written, reaching, startDeadline()).catch(leaveToQueue);
}
