// A redaction rewrites the turn, deletes its files, and drops what may quote it: summaries, and later reasoning and results
// of the recall tool. Each step is safe to repeat.

import { withoutReasoning } from "../../client/prompt/native/labels.js";
import { sizeOf } from "../../client/sizes.js";
import { noSuchTurn } from "../../model/errors.js";
import type { MetaItem, TurnItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { isRecallResult } from "../../model/recall.js";
import { bodyOf, fieldsOf, redactedBody } from "../../model/turn-fields.js";
import { deleteFilesOf } from "../attachments/objects.js";
import { replacedAnswer } from "../review/replaced.js";
import { pack, unpackItem } from "../shared/gzip.js";
import { Refusal } from "../shared/refusal.js";
import { metaOf, readLiveMeta } from "../shared/sessions-table.js";
import { turnsBetween, turnWithId } from "../shared/turns.js";
import { rewrite } from "../turns/rewrite.js";
import { noteEdit } from "./edits.js";
import { takeOutOfSummaries } from "./summaries.js";
import { enqueue, type TurnJob } from "./sweep-queue.js";
import { settleMs } from "./timing.js";

const NO_SUCH_TURN = noSuchTurn("turnId");

function blank(turn: TurnItem): Promise<TurnItem | undefined> {
  const body = redactedBody(unpackItem(turn));
  return rewrite(turn, body, { ...sizeOf(body), redacted: true }, { condition: "attribute_exists(pk)" });
}

async function dropReasoning(turn: TurnItem): Promise<void> {
  const fields = fieldsOf(unpackItem(turn));
  const native = fields.native === null ? null : withoutReasoning(fields.native);
  if (native === fields.native) return;
  const body = bodyOf({ ...fields, native });
  const marks = { ...sizeOf(body), reasoning_dropped: true };
  await rewrite(turn, turn.packed ? pack(body) : body, marks, {
    condition: "attribute_exists(pk) AND attribute_not_exists(redacted)",
  });
}

/** Reasoning and the recall tool's results can quote an earlier turn, where no supervisor would look for it. */
async function dropQuotationsAfter(meta: MetaItem, turnId: string): Promise<void> {
  for await (const turn of turnsBetween(meta, turnId)) {
    if (isRecallResult(unpackItem(turn))) {
      const blanked = await blank(turn);
      if (blanked) await takeOutOfSummaries(meta, blanked);
    } else {
      await dropReasoning(turn);
    }
  }
}

/** Gives nothing if the turn is gone, as it is after a clear or an erasure. */
async function redact(meta: MetaItem, found: TurnItem): Promise<Omit<Redaction, "meta"> | undefined> {
  const turn = found.redacted ? found : await blank(found);
  if (!turn) return undefined;
  const summariesDeleted = await takeOutOfSummaries(meta, turn);
  await noteEdit(meta, turn);
  await dropQuotationsAfter(meta, turnIdOf(turn));
  // A turn that was already redacted no longer says whether it had files.
  if (found.redacted || unpackItem(found).attachments) await deleteFilesOf(meta, turn.response_id);
  return summariesDeleted === undefined ? undefined : { turn, summariesDeleted };
}

type Redaction = PrivacyActions["redact"]["output"];

/** Nothing quotes a replaced answer, and it has no files. */
async function redactReplaced(meta: MetaItem, turnId: string): Promise<TurnItem | undefined> {
  const answer = await replacedAnswer(meta, turnId);
  const blanked = answer && (await blank(answer));
  if (blanked) await noteEdit(meta, blanked);
  return blanked;
}

export async function redactTurn(sessionId: string, turnId: string): Promise<Redaction> {
  const meta = await readLiveMeta(sessionId);
  const turn = await turnWithId(meta, turnId);
  if (turn) await enqueue({ job: "redact", sessionId, generation: meta.generation, turnId }, settleMs());
  const redacted = turn && (await redact(meta, turn));
  // A rewind may be copying the turn just now, so a redaction of either also tries the other.
  const replaced = await redactReplaced(meta, turnId);
  if (redacted) return { meta, ...redacted };
  if (replaced) return { meta, turn: replaced, summariesDeleted: 0 };
  // Throws SessionNotFound if the session was erased meanwhile. If it was only cleared, the error
  // below is right.
  await readLiveMeta(sessionId);
  throw new Refusal(NO_SUCH_TURN);
}

/** Finishes an interrupted redaction, and catches a summariser or a model that had already read the text. */
export async function sweepRedaction(job: TurnJob): Promise<void> {
  const meta = await metaOf(job);
  if (!meta) return;
  const turn = await turnWithId(meta, job.turnId);
  if (turn) await redact(meta, turn);
  await redactReplaced(meta, job.turnId);
}
