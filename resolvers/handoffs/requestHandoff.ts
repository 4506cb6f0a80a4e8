import { util } from "@aws-appsync/utils";
import type { Handoff, MutationRequestHandoffArgs } from "../../model/api.js";
import { MAX_PRIORITY, MAX_REASON_LENGTH } from "../../model/limits.js";
import type { Done, Field } from "../shared/context.js";
import { checkLength, checkRange } from "../shared/input.js";
import { beginMove, finishMove } from "./move.js";
import type { MoveStash } from "./stash.js";

type Ctx = Field<MutationRequestHandoffArgs, MoveStash>;

export function request(ctx: Ctx): Done {
  beginMove(ctx, {
    kind: "request",
    handoffId: util.autoId(),
    reason: checkLength("reason", ctx.args.reason, MAX_REASON_LENGTH),
    priority: checkRange("priority", ctx.args.priority ?? 0, 0, MAX_PRIORITY),
  });
  return {};
}

export function response(ctx: Ctx): Handoff {
  return finishMove(ctx);
}
