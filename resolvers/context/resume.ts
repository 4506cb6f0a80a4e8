import type { Context, QueryResumeArgs } from "../../model/api.js";
import type { Done, Field } from "../shared/context.js";
import { beginLoad, finishLoad } from "./load.js";
import type { ContextStash } from "./stash.js";

type Ctx = Field<QueryResumeArgs, ContextStash>;

export function request(ctx: Ctx): Done {
  beginLoad(ctx.stash, ctx.args);
  ctx.stash.resuming = true;
  ctx.stash.consistent = false;
  return {};
}

export function response(ctx: Ctx): Context | null {
  return ctx.stash.found ? finishLoad(ctx.stash) : null;
}
