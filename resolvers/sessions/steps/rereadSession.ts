// AppSync does not reliably hand over the item that failed a condition, so this step reads it.

import { runtime } from "@aws-appsync/utils";
import type { StoredMeta } from "../../../model/items.js";
import { metaKey } from "../../../model/keys.js";
import { stashLiveMeta } from "../../shared/access.js";
import type { Done, SessionStash, Step } from "../../shared/context.js";
import { getItem, type GetItem } from "../../shared/dynamodb.js";

type Ctx = Step<SessionStash, StoredMeta | null>;

export function request(ctx: Ctx): GetItem {
  if (!ctx.stash.contended) runtime.earlyReturn({});
  return getItem(metaKey(ctx.stash.sessionId));
}

export function response(ctx: Ctx): Done {
  stashLiveMeta(ctx);
  return {};
}
