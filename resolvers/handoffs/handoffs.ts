import type { HandoffPage, QueryHandoffsArgs } from "../../model/api.js";
import { invalidInput } from "../../model/errors.js";
import type { Done, Field } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkPageSize, checkToken } from "../shared/input.js";
import { toHandoff } from "../shared/views.js";
import { RANK_PATTERN } from "./rank.js";
import type { QueueStash } from "./stash.js";

type Ctx = Field<QueryHandoffsArgs, QueueStash>;

const DEFAULT_LIMIT = 50;

export function request(ctx: Ctx): Done {
  if (ctx.args.status === "CLOSED") {
    fail(invalidInput("status", "must be WAITING or CLAIMED: only open handoffs are listed"));
  }
  ctx.stash.status = ctx.args.status ?? "WAITING";
  ctx.stash.limit = checkPageSize("limit", ctx.args.limit ?? DEFAULT_LIMIT);
  ctx.stash.nextToken = checkToken(ctx.args.nextToken, RANK_PATTERN);
  ctx.stash.entries = [];
  ctx.stash.reads = 0;
  return {};
}

export function response(ctx: Ctx): HandoffPage {
  return {
    items: ctx.stash.entries.map((entry) => toHandoff(entry, entry.handoff)),
    nextToken: ctx.stash.nextToken ?? null,
  };
}
