// Reads META for the schedule, which must also close the handoff of an expired session. Runs before
// the move, and again after it in place of `rereadSession`.

import { SESSION_NOT_FOUND } from "../../../model/errors.js";
import type { StoredMeta } from "../../../model/items.js";
import { metaKey } from "../../../model/keys.js";
import type { Reread, WithMeta, WithSessionId, Written } from "../../sessions/stash.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type GetItem, getItem } from "../../shared/dynamodb.js";
import { fail, failIfUnavailable } from "../../shared/fail.js";

type Ctx = Step<WithSessionId & Partial<Written & WithMeta>, Reread, StoredMeta | null>;

export function request(ctx: Ctx): GetItem {
  if (ctx.stash.written) skip(ctx, { meta: ctx.stash.written, contended: false });
  return getItem(metaKey(ctx.stash.sessionId));
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  const meta = ctx.result;
  if (!meta || meta.erased_at !== undefined) fail(SESSION_NOT_FOUND);
  return give(ctx, { meta, contended: !!ctx.stash.meta });
}
