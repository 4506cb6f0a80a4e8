import type { Change, MutationPublishChangeArgs } from "../../model/api.js";
import type { Unit } from "../shared/context.js";

type Ctx = Unit<MutationPublishChangeArgs>;

export function request(): { payload: null } {
  return { payload: null };
}

export function response(ctx: Ctx): Change {
  return { sessionId: ctx.args.sessionId };
}
