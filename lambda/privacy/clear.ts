import type { MetaItem } from "../../model/items.js";
import { nextGeneration, NO_RECENT_TURNS } from "../../model/session.js";
import { readLiveMeta, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { removeComments } from "./handoff-texts.js";
import { purge } from "./purge.js";
import { enqueue, leaveToQueue } from "./sweep-queue.js";
import { settleMs, startDeadline } from "./timing.js";
import { updateIf } from "../shared/update.js";

async function raiseGeneration(meta: MetaItem): Promise<MetaItem> {
  // Later than the last message even in the same millisecond, so that its reply is refused.
  const generation = nextGeneration(meta, Math.max(Date.now(), meta.updated_at + 1));
  const cleared = await updateIf<MetaItem>(SESSIONS_TABLE, meta, {
    update:
      "SET generation = :next, cleared_at = :next, updated_at = :next, turn_count = :zero, " +
      "recent = :recent REMOVE last_turn_at, summarized_turns, window_tokens, rewinds, rewound_before, " +
      "floor, unbegun, message_at, restarted",
    condition: "generation = :read AND attribute_not_exists(erased_at)",
    values: {
      ":read": meta.generation,
      ":next": generation,
      ":zero": 0,
      ":recent": NO_RECENT_TURNS,
    },
  });
  // If the update failed, the session has been erased, or a clear that raced this one has done the
  // work.
  return cleared ?? readLiveMeta(meta.session_id);
}

export async function clearSession(sessionId: string): Promise<MetaItem> {
  const deadline = startDeadline();
  const meta = await readLiveMeta(sessionId);
  await removeComments(meta);
  await enqueue({ job: "purge", sessionId }, settleMs());
  const cleared = await raiseGeneration(meta);
  await purge(sessionId, deadline).catch(leaveToQueue);
  return cleared;
}
