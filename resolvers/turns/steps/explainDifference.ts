// A stored turn that differs is a conflict, unless a redaction is what changed it.

import { runtime } from "@aws-appsync/utils";
import type { TurnItem } from "../../../model/items.js";
import { turnKey } from "../../../model/keys.js";
import type { Done, Step } from "../../shared/context.js";
import { getItem, type GetItem } from "../../shared/dynamodb.js";
import { fail, failIfUnavailable } from "../../shared/fail.js";
import type { AppendStash } from "../stash.js";

type Ctx = Step<AppendStash, TurnItem | null>;

export function request(ctx: Ctx): GetItem {
  if (!ctx.stash.differs) runtime.earlyReturn({});
  return getItem(turnKey(ctx.stash.sessionId, ctx.stash.generation, ctx.stash.turnId));
}

export function response(ctx: Ctx): Done {
  failIfUnavailable(ctx);
  if (!ctx.result?.redacted || ctx.result.role !== ctx.stash.header.role) {
    fail({
      type: "ResponseIdConflict",
      message: "This responseId already names a different turn, which stays. Give each turn its own id.",
    });
  }
  ctx.stash.turn = ctx.result;
  ctx.stash.created = false;
  return {};
}
