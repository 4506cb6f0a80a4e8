import type { QuerySessionArgs, Session } from "../../model/api.js";
import type { Done, Field, SessionStash } from "../shared/context.js";
import { checkId } from "../shared/input.js";
import { toSession } from "../shared/views.js";

type Ctx = Field<QuerySessionArgs, SessionStash>;

export function request(ctx: Ctx): Done {
  ctx.stash.sessionId = checkId("sessionId", ctx.args.sessionId);
  return {};
}

export function response(ctx: Ctx): Session {
  return toSession(ctx.stash.meta);
}
