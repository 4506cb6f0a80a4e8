// Stores the record of META's closed handoff. Runs after a close, and again before anything that
// needs the record, in case that write failed or a release before 2.0 closed the handoff.

import { latestRecordOf } from "../../../model/handoff-records.js";
import { givenOnly } from "../../../model/values.js";
import type { WithMeta } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import type { PutItem } from "../../shared/dynamodb.js";
import { conditionHeld } from "../../shared/fail.js";
import { toAttributes } from "../../shared/values.js";
import type { Moving } from "../move.js";
import type { Recorded } from "../stash.js";

type Ctx = Step<WithMeta & Partial<Moving>, Recorded>;

export function request(ctx: Ctx): PutItem {
  const record = latestRecordOf(ctx.stash.meta);
  if (!record) skip(ctx, { isRecorded: true });
  return {
    operation: "PutItem",
    key: toAttributes({ pk: record.pk, sk: record.sk }),
    attributeValues: toAttributes(givenOnly({ ...record, pk: undefined, sk: undefined })),
    // A record that is already stored may have been rated or redacted since.
    condition: { expression: "attribute_not_exists(pk)" },
  };
}

export function response(ctx: Ctx): Done {
  const kind = ctx.stash.move?.kind;
  // A close succeeds even if its record cannot be written. The schedule writes the record later.
  if (kind === "release" || kind === "overdue") {
    const isRecorded = !ctx.error || ctx.error.type === "DynamoDB:ConditionalCheckFailedException";
    return give(ctx, { isRecorded });
  }
  conditionHeld(ctx);
  return give(ctx, { isRecorded: true });
}
