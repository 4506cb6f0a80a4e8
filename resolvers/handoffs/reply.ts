import type { MutationReplyArgs, TurnEvent } from "../../model/api.js";
import { callerOf } from "../shared/caller.js";
import type { Done, Field } from "../shared/context.js";
import { beginAppend, finishAppend } from "../turns/append.js";
import type { AppendStash } from "../turns/stash.js";

type Ctx = Field<MutationReplyArgs, AppendStash>;

export function request(ctx: Ctx): Done {
  beginAppend(ctx, { ...ctx.args.input, role: "AGENT", author: callerOf(ctx).name });
  ctx.stash.isReply = true;
  return {};
}

export function response(ctx: Ctx): TurnEvent {
  return finishAppend(ctx);
}
