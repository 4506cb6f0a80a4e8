// Serves `Query.context` and `Mutation.loadContext`.

import type { Context, QueryContextArgs } from "../../model/api.js";
import { SESSION_NOT_FOUND } from "../../model/errors.js";
import { callerOf } from "../shared/caller.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId } from "../shared/input.js";
import type { Unpacked } from "../turns/stash.js";
import { checkLoad, toContext } from "./load.js";
import type { Candidates, Head, Load } from "./stash.js";

export function request(ctx: Opening<QueryContextArgs, Load & Candidates>): Done {
  const sessionId = checkId("sessionId", ctx.args.sessionId);
  const load = checkLoad(ctx.args, ctx.args.consistent ?? ctx.info.parentTypeName === "Mutation");

  // An agent may read a session only during a handoff, so an agent's read must be consistent. Other
  // callers read consistently only if the session seems to be missing, since it may have only just
  // started.
  const eventual = { sessionId, consistent: false };
  const consistent = { sessionId, consistent: true };
  const needsCurrent = callerOf(ctx).kind === "agent" || load.consistent;
  return give(ctx, { ...load, headReads: needsCurrent ? [consistent] : [eventual, consistent] });
}

export function response(ctx: Closing<Load & Head & Unpacked>): Context {
  if (!ctx.stash.head) fail(ctx.stash.absence ?? SESSION_NOT_FOUND);
  return toContext(ctx.stash.head.meta, ctx.stash);
}
