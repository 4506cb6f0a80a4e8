// Whether an append is a retry of the stored turn, and what a retry may change in it. Turns are unpacked.

import { isDeepStrictEqual } from "node:util";
import type { StoredAttachment } from "../../model/attachments.js";
import { isFinal } from "../../model/final-reply.js";
import type { TurnBody, TurnItem, TurnLabels } from "../../model/items.js";
import { fieldsOf } from "../../model/turn-fields.js";

export type Sent = TurnLabels & TurnBody;

/** What can be set or lifted after a turn is stored. */
const MARKS = { blocked: null, superseded: null, withheld: null, pausedCalls: null, refusedFiles: null };

/**
 * The answer id to compare. A final reply has none, so that two answers that end in the same words
 * count as one reply. Their senders tell whose was stored from its `answerId`.
 */
function runOf(turn: Sent): string | null {
  const fields = fieldsOf(turn);
  return isFinal(fields) ? null : fields.answerId;
}

function comparable(turn: Sent): object {
  return {
    ...fieldsOf(turn),
    ...MARKS,
    usage: null,
    traceId: null,
    attachments: turn.attachments?.map((file) => ({ ...file, notKept: null })),
    answerId: runOf(turn),
  };
}

/**
 * Whether the two turns are equal. Ignores the order of JSON keys, which files were kept, usage and
 * trace, and whatever has been done to the stored turn since.
 */
export function isRetryOf(stored: TurnItem, sent: Sent): boolean {
  if (stored.redacted) return stored.role === sent.role && runOf(stored) === runOf(sent);
  const unknown = {
    ...(stored.reasoning_dropped && { native: null }),
    // Releases before 2.0 had no `replyTo`, so it is compared only if both turns have one.
    ...(!(stored.reply_to && sent.reply_to) && { replyTo: null }),
  };
  return isDeepStrictEqual({ ...comparable(stored), ...unknown }, { ...comparable(sent), ...unknown });
}

/**
 * The stored turn's files after a retry. A file that the retry has kept becomes kept, and one that
 * was UPLOADING takes the retry's state. No other changes.
 */
export function settledFiles(stored: TurnItem, sent: Sent): StoredAttachment[] | undefined {
  return stored.attachments?.map((file, index) => {
    const again = sent.attachments?.[index];
    return again && (!again.notKept || file.notKept === "UPLOADING") ? again : file;
  });
}
