// Records a rewind on META, which is what makes it happen, and then deletes what it removed.

import { replyPrefix } from "../../../client/exchange/answer.js";
import { type Failure, invalidInput, noSuchTurn, unavailable } from "../../../model/errors.js";
import type { MetaItem, RewindRecord } from "../../../model/items.js";
import { turnIdOf } from "../../../model/keys.js";
import type { PrivacyActions, RewindPoint } from "../../../model/lambda-calls.js";
import { removalsOf } from "../../../model/removals.js";
import { lastSerialOf, MAX_REWINDS_KEPT } from "../../../model/rewinds.js";
import { statusOf } from "../../../model/session.js";
import { firstIdAt, timeOf } from "../../../model/turn-id.js";
import { Refusal } from "../../shared/refusal.js";
import { metaOf, readLiveMeta, SESSIONS_TABLE } from "../../shared/sessions-table.js";
import { readDedup, turnsBetween, turnWithId, turnWithResponseId } from "../../shared/turns.js";
import { deleteSummariesOver } from "../../privacy/summaries.js";
import { enqueue, leaveToQueue, type TurnJob } from "../../privacy/sweep-queue.js";
import { finishedInTime, settleMs, startDeadline } from "../../privacy/timing.js";
import { updateIf } from "../../shared/update.js";
import { type Count, NO_TURNS, withTurn } from "./count.js";
import { deleteRewound } from "./delete.js";

const MAX_ATTEMPTS = 5;

const NO_SUCH_TURN = noSuchTurn("fromTurnId");
const HANDOFF_IS_OPEN: Failure = {
  type: "HandoffConflict",
  reason: "HANDOFF_OPEN",
  message: "A session cannot be rewound while its handoff is open.",
};
const A_PERSON_REPLIED: Failure = {
  ...invalidInput("fromTurnId", "is before a person's reply, which a rewind may not remove"),
  reason: "PERSON_REPLIED",
};

type Start = Pick<RewindRecord, "from_turn_id" | "response_id" | "awaits_turn">;

/** Later than every turn so far, even if a clock is behind. */
function endOf(meta: MetaItem): number {
  return Math.max(Date.now(), meta.updated_at);
}

async function startOf(meta: MetaItem, point: RewindPoint): Promise<Start> {
  const first =
    "fromTurnId" in point
      ? await turnWithId(meta, point.fromTurnId)
      : await turnWithResponseId(meta, point.fromResponseId);
  if (first) return { from_turn_id: turnIdOf(first), response_id: first.response_id };
  if ("fromTurnId" in point) throw new Refusal(NO_SUCH_TURN);
  return { from_turn_id: firstIdAt(endOf(meta) + 1), response_id: point.fromResponseId, awaits_turn: true };
}

/** META's count and its list of recent turns, as they will be without `fromTurnId` and all after it. */
async function countKept(meta: MetaItem, fromTurnId: string): Promise<Count> {
  let kept = NO_TURNS;
  for await (const turn of turnsBetween(meta, "")) {
    const id = turnIdOf(turn);
    if (id < fromTurnId) kept = withTurn(kept, id);
    else if (turn.role === "AGENT") throw new Refusal(A_PERSON_REPLIED);
  }
  return kept;
}

/** Gives nothing if the session has changed since `meta` was read. */
async function record(meta: MetaItem, start: Start, deadline: AbortSignal): Promise<MetaItem | undefined> {
  const fromTurnId = start.from_turn_id;
  if (statusOf(meta) !== "BOT") throw new Refusal(HANDOFF_IS_OPEN);
  const kept = await countKept(meta, fromTurnId);

  const earlier = meta.rewinds ?? [];
  // The oldest rewind is about to drop off META's list, after which readers would no longer skip
  // its turns. So they are deleted first.
  const forgotten = earlier[MAX_REWINDS_KEPT - 1];
  if (forgotten) await deleteRewound(meta, forgotten, deadline);

  await enqueue(
    { job: "rewind", sessionId: meta.session_id, generation: meta.generation, turnId: fromTurnId },
    settleMs(),
  );
  const at = Math.max(endOf(meta), timeOf(fromTurnId));
  const rewind: RewindRecord = {
    serial: removalsOf(meta) + 1,
    ...start,
    reply_prefix: replyPrefix(start.response_id),
    at,
  };
  return updateIf(SESSIONS_TABLE, meta, {
    update:
      "SET rewinds = :rewinds, rewound_before = :before, redactions = :serial, " +
      "turn_count = :count, recent = :recent, updated_at = :after REMOVE floor, unbegun, message_at",
    condition:
      "generation = :generation AND turn_count = :read AND " +
      "(attribute_not_exists(handoff) OR handoff.#status = :closed) AND " +
      "attribute_not_exists(erased_at) AND (attribute_not_exists(redactions) OR redactions < :serial)",
    names: { "#status": "status" },
    values: {
      ":closed": "CLOSED",
      ":rewinds": [rewind, ...earlier].slice(0, MAX_REWINDS_KEPT),
      ":before": forgotten?.at ?? 0,
      ":serial": rewind.serial,
      ":count": kept.turn_count,
      ":recent": kept.recent,
      ":after": at + 1,
      ":generation": meta.generation,
      ":read": meta.turn_count,
    },
  });
}

function rewindFrom(meta: MetaItem | undefined, fromTurnId: string | undefined): RewindRecord | undefined {
  return meta?.rewinds?.find(({ from_turn_id }) => from_turn_id === fromTurnId);
}

/** A response id names a removed turn for as long as that turn's deletion is unfinished. */
async function turnIdAt(meta: MetaItem, point: RewindPoint): Promise<string | undefined> {
  return "fromTurnId" in point ? point.fromTurnId : (await readDedup(meta, point.fromResponseId))?.turn_id;
}

/** Safe to repeat: a second call from the same turn only finishes the deleting. */
export async function rewindSession(
  sessionId: string,
  point: RewindPoint,
): Promise<PrivacyActions["rewind"]["output"]> {
  const deadline = startDeadline();
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const read = await readLiveMeta(sessionId);
    const earlier = rewindFrom(read, await turnIdAt(read, point));
    const meta = earlier ? read : await record(read, await startOf(read, point), deadline);
    const rewind = earlier ?? meta?.rewinds?.[0];
    if (!meta || !rewind) continue;
    const summariesDeleted = await deleteSummariesOver(meta, rewind.from_turn_id, lastSerialOf(rewind));
    await deleteRewound(meta, rewind, deadline).catch(leaveToQueue);
    return { meta, summariesDeleted };
  }
  throw new Refusal(unavailable("turns keep arriving"));
}

/** Finishes an interrupted rewind, and deletes what was in flight at the time. */
export async function sweepRewind(job: TurnJob, deadline: AbortSignal): Promise<void> {
  const meta = await metaOf(job);
  const rewind = rewindFrom(meta, job.turnId);
  if (!meta || !rewind) return;
  await deleteSummariesOver(meta, job.turnId, lastSerialOf(rewind));
  if (!(await finishedInTime(deleteRewound(meta, rewind, deadline), deadline))) await enqueue(job, 0);
}
