import type { DedupItem } from "../../../model/items.js";
import { dedupKey } from "../../../model/keys.js";
import type { Done, Step } from "../../shared/context.js";
import { getItem, type GetItem } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import type { LookupStash } from "../stash.js";

type Ctx = Step<LookupStash, DedupItem | null>;

export function request(ctx: Ctx): GetItem {
  return getItem(dedupKey(ctx.stash.sessionId, ctx.stash.meta.generation, ctx.stash.responseId));
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  ctx.stash.turnId = ctx.result?.turn_id;
  return {};
}
