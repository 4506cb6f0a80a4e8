import type { MutationAppendTurnArgs, TurnEvent } from "../../model/api.js";
import type { Done, Field } from "../shared/context.js";
import { beginAppend, finishAppend } from "./append.js";
import type { AppendStash } from "./stash.js";

type Ctx = Field<MutationAppendTurnArgs, AppendStash>;

export function request(ctx: Ctx): Done {
  beginAppend(ctx, ctx.args.input);
  return {};
}

export function response(ctx: Ctx): TurnEvent {
  return finishAppend(ctx);
}
