// Finishes an append whose response id names a different turn, or one that a rewind has removed.
// The difference may be harmless, but APPSYNC_JS can neither unpack a turn nor compare nested JSON.
// The append of a blocked turn comes here too, to flag the session.

import { isDeepStrictEqual } from "node:util";
import { sizeOf } from "../../client/sizes.js";
import { CLEARED_ON_THE_WAY, type Failure, unavailable } from "../../model/errors.js";
import type { MetaItem, TurnItem } from "../../model/items.js";
import { turnKey } from "../../model/keys.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { isTurnRewound, REWOUND, rewindAwaiting } from "../../model/rewinds.js";
import { bodyOf, fieldsOf } from "../../model/turn-fields.js";
import { timeOf } from "../../model/turn-id.js";
import { deleteFilesOf } from "../attachments/objects.js";
import { deleteItems } from "../shared/batches.js";
import { noteEdit } from "../privacy/edits.js";
import { keepIfVotedDown } from "../review/replaced.js";
import { flagStop } from "../review/stops.js";
import { discardSummariesOver } from "../privacy/summaries.js";
import { updateIf } from "../shared/update.js";
import { pack, unpackItem } from "../shared/gzip.js";
import { Refusal } from "../shared/refusal.js";
import { readItem, readLiveMeta, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { readDedup } from "../shared/turns.js";
import { isRetryOf, type Sent, settledFiles } from "./retry.js";
import { releaseId } from "./rewind/delete.js";
import { reachBack } from "./rewind/reach-back.js";
import { isReusable } from "./rewind/reuse.js";
import { rewrite } from "./rewrite.js";

type Input = PrivacyActions["reconcileTurn"]["input"];

const ANOTHER_TURN: Failure = {
  type: "ResponseIdConflict",
  reason: "ANOTHER_TURN",
  message: "This responseId already names a different turn, which stays. Give each turn its own id.",
};

function changed(turn: TurnItem | undefined): TurnItem {
  if (!turn) throw new Refusal(unavailable("the turn was being changed"));
  return turn;
}

async function withFilesSettled(stored: TurnItem, sent: Sent): Promise<TurnItem> {
  const turn = unpackItem(stored);
  const attachments = settledFiles(turn, sent);
  if (isDeepStrictEqual(attachments, turn.attachments)) return stored;
  const body = bodyOf({ ...fieldsOf(turn), attachments });
  // Only if the body is still as it was read: a redaction may have emptied it, or another delivery
  // may have stored its files.
  const asRead = {
    condition: "bytes = :read AND attribute_not_exists(redacted)",
    values: { ":read": stored.bytes },
  };
  return changed(await rewrite(stored, stored.packed ? pack(body) : body, sizeOf(body), asRead));
}

/**
 * Makes the stored turn's `superseded` and `withheld` match this attempt's, since the sender acts
 * on the last response that it got. If a retry has been overtaken, its tool will not run. If the
 * sender got no response and queued the turn, it ran the tool and showed the text.
 */
async function withMarksOf(stored: TurnItem, sent: Sent): Promise<TurnItem> {
  const marks = (["superseded", "withheld"] as const).filter((mark) => !stored[mark] !== !sent[mark]);
  if (marks.length === 0) return stored;
  const set = marks.filter((mark) => sent[mark]).map((mark) => `${mark} = :true`);
  // This is the verdict that an `unseen` turn waits for.
  const lifted = ["unseen", ...marks.filter((mark) => !sent[mark])];
  const update = [set.length > 0 && `SET ${set.join(", ")}`, `REMOVE ${lifted.join(", ")}`];
  return changed(
    await updateIf(SESSIONS_TABLE, stored, {
      update: update.filter(Boolean).join(" "),
      condition: "attribute_exists(pk)",
      values: set.length > 0 ? { ":true": true } : undefined,
    }),
  );
}

async function finishRetry(meta: MetaItem, stored: TurnItem, sent: Sent): Promise<TurnItem> {
  if (!isRetryOf(unpackItem(stored), sent)) throw new Refusal(ANOTHER_TURN);
  const settled = await withFilesSettled(stored, sent);
  const turn = await withMarksOf(settled, sent);
  if (turn !== settled) await discardSummariesOver(meta, turn);
  if (turn !== stored) await noteEdit(meta, turn);
  if (turn.blocked) await flagStop(meta, turn);
  return unpackItem(turn);
}

/**
 * If the append is a retry of the stored turn, updates that turn and gives it. Otherwise refuses
 * the append, after finishing any rewind that is in its way.
 */
export async function reconcileTurn({
  sessionId,
  generation,
  turnId,
  responseId,
  turn,
}: Input): Promise<TurnItem> {
  const meta = await readLiveMeta(sessionId);
  if (meta.generation !== generation) throw new Refusal(CLEARED_ON_THE_WAY);
  const key = turnKey(sessionId, generation, turnId);
  const stored = await readItem<TurnItem>(key);
  if (stored && !isTurnRewound(meta, stored)) return finishRetry(meta, stored, turn);

  const rewind = rewindAwaiting(meta, responseId, timeOf(turnId));
  if (rewind) await reachBack(meta, rewind, timeOf(turnId));
  const dedup = await readDedup(meta, responseId);
  if (rewind || !isReusable(meta, responseId) || dedup?.rewound) throw new Refusal(REWOUND);
  // The rewind was interrupted, or the removed turn was in flight and landed after it.
  if (dedup?.turn_id === turnId || stored) {
    if (stored) await keepIfVotedDown(meta, stored);
    await releaseId(meta, stored ?? { ...key, response_id: responseId, role: turn.role });
    await deleteFilesOf(meta, responseId, turn.attachments);
    await deleteItems(SESSIONS_TABLE, [key]);
  }
  throw new Refusal(unavailable("a rewind was still under way"));
}
