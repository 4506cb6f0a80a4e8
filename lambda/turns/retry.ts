// Whether an append is a retry of the stored turn, and what a retry may change in it. Turns are unpacked.

import { isDeepStrictEqual } from "node:util";
import type { StoredAttachment } from "../../model/attachments.js";
import { isFinal } from "../../model/final-reply.js";
import type { TurnBody, TurnItem, TurnLabels } from "../../model/items.js";
import { fieldsOf } from "../../model/turn-fields.js";

export type Sent = TurnLabels & TurnBody;

/** What can be set or lifted after a turn is stored. */
const MARKS = { blocked: null, superseded: null, withheld: null, pausedCalls: null, refusedFiles: null };

/** Two runs that end in the same words have given one reply. The stored `answerId` tells them whose it is. */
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

/** Apart from the order of JSON keys, from which files were kept, from its usage and trace, and from what has been done to the stored turn since. */
export function isRetryOf(stored: TurnItem, sent: Sent): boolean {
  if (stored.redacted) return stored.role === sent.role && runOf(stored) === runOf(sent);
  const unknown = {
    ...(stored.reasoning_dropped && { native: null }),
    // An earlier release stored or sent the turn.
    ...(!(stored.reply_to && sent.reply_to) && { replyTo: null }),
  };
  return isDeepStrictEqual({ ...comparable(stored), ...unknown }, { ...comparable(sent), ...unknown });
}

/** A file that is kept stays so, and one that is uploading takes the first news of how that ended. */
export function settledFiles(stored: TurnItem, sent: Sent): StoredAttachment[] | undefined {
  return stored.attachments?.map((file, index) => {
    const again = sent.attachments?.[index];
    return again && (!again.notKept || file.notKept === "UPLOADING") ? again : file;
  });
}
