import type { MetaItem, RewindRecord, TurnItem } from "../../../model/items.js";
import { dedupKey, turnIdOf } from "../../../model/keys.js";
import { replyToOf } from "../../../model/reply-to.js";
import { isTurnRewound } from "../../../model/rewinds.js";
import { justBefore } from "../../../model/turn-id.js";
import { deleteFilesOf } from "../../attachments/objects.js";
import { keepIfVotedDown } from "../../review/replaced.js";
import { unpackItem } from "../../shared/gzip.js";
import { SESSIONS_TABLE } from "../../shared/sessions-table.js";
import { storedBetween, turnWithResponseId } from "../../shared/turns.js";
import { deleteItems, inBatches } from "../../shared/batches.js";
import { updateIf } from "../../shared/update.js";
import { isReusable } from "./reuse.js";

const TURNS_AT_ONCE = 25;

type Removed = Pick<TurnItem, "pk" | "sk" | "response_id" | "role" | "redacted">;

/**
 * Frees a removed turn's response id for reuse, or marks it as refused for good. Does nothing if
 * the id already names a new turn.
 */
export async function releaseId(meta: MetaItem, removed: Removed): Promise<void> {
  const responseId = removed.response_id;
  const isFree = isReusable(meta, responseId);
  // To regenerate an answer, a caller sends the message again from its own copy, which still has
  // the redacted text. So the id stays marked as redacted. A reply's id need not, since replies are
  // written afresh.
  const staysRedacted = removed.redacted && !replyToOf({ responseId, role: removed.role });
  const freeing = `${staysRedacted ? "SET redacted = :true " : ""}REMOVE turn_id, #base`;
  await updateIf(SESSIONS_TABLE, dedupKey(meta.session_id, meta.generation, responseId), {
    update: isFree ? freeing : "SET rewound = :true",
    condition: "turn_id = :turn",
    names: isFree ? { "#base": "base" } : undefined,
    values: { ":turn": turnIdOf(removed), ...((!isFree || staysRedacted) && { ":true": true }) },
  });
}

/** Spares the files of a new turn that has taken the same response id. */
async function deleteFiles(meta: MetaItem, removed: TurnItem): Promise<void> {
  if (!unpackItem(removed).attachments) return;
  const successor = await turnWithResponseId(meta, removed.response_id);
  await deleteFilesOf(meta, removed.response_id, successor && unpackItem(successor).attachments);
}

export async function deleteRewound(
  meta: MetaItem,
  rewind: RewindRecord,
  deadline: AbortSignal,
): Promise<void> {
  for await (const stored of inBatches(storedBetween(meta, justBefore(rewind.from_turn_id)), TURNS_AT_ONCE)) {
    deadline.throwIfAborted();
    const removed = stored.filter((turn) => isTurnRewound(meta, turn));
    await Promise.all(removed.map((turn) => keepIfVotedDown(meta, turn)));
    // The turns are deleted last, since a repeat could not find their ids and files without them.
    await Promise.all(removed.map((turn) => releaseId(meta, turn)));
    await Promise.all(removed.map((turn) => deleteFiles(meta, turn)));
    await deleteItems(SESSIONS_TABLE, removed);
  }
}
