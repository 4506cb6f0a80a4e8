// Serves `Query.context` and `Mutation.loadContext`.

import type { Context, QueryContextArgs } from "../../model/api.js";
import { callerOf } from "../shared/caller.js";
import type { Done, Field } from "../shared/context.js";
import { checkId } from "../shared/input.js";
import { beginLoad, finishLoad } from "./load.js";
import type { ContextStash } from "./stash.js";

type Ctx = Field<QueryContextArgs, ContextStash>;

export function request(ctx: Ctx): Done {
  const sessionId = checkId("sessionId", ctx.args.sessionId);
  beginLoad(ctx.stash, ctx.args);
  ctx.stash.consistent = ctx.args.consistent ?? ctx.info.parentTypeName === "Mutation";

  // An agent's access hangs on META, so it must be current. For others, a session that seems
  // missing may have only just started.
  const eventual = { sessionId, consistent: false };
  const consistent = { sessionId, consistent: true };
  const needsCurrent = ctx.stash.consistent || callerOf(ctx).kind === "agent";
  ctx.stash.headReads = needsCurrent ? [consistent] : [eventual, consistent];
  return {};
}

export function response(ctx: Ctx): Context {
  return finishLoad(ctx.stash);
}
