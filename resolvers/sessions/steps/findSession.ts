import { runtime } from "@aws-appsync/utils";
import type { StoredMeta } from "../../../model/items.js";
import { metaKey } from "../../../model/keys.js";
import { isExpired } from "../../../model/session.js";
import { requireLive } from "../../shared/access.js";
import type { Done, Step } from "../../shared/context.js";
import { getItem, type GetItem } from "../../shared/dynamodb.js";
import { failIfUnavailable } from "../../shared/fail.js";
import { now } from "../../shared/values.js";
import type { StartStash } from "../stash.js";

type Ctx = Step<StartStash, StoredMeta | null>;

export function request(ctx: Ctx): GetItem {
  if (ctx.stash.idIsNew) runtime.earlyReturn({});
  return getItem(metaKey(ctx.stash.sessionId));
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  if (!ctx.result) return {};
  if (isExpired(ctx.result, now())) {
    ctx.stash.expired = ctx.result;
  } else {
    ctx.stash.meta = requireLive(ctx.result);
    ctx.stash.alreadyStarted = true;
  }
  return {};
}
