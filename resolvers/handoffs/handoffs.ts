import type { HandoffPage, QueryHandoffsArgs } from "../../model/api.js";
import { RANK_PATTERN } from "../../model/handoff-rank.js";
import { callerOf } from "../shared/caller.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkPageSize, checkToken } from "../shared/input.js";
import { toHandoff } from "../shared/views.js";
import type { QueuePage, QueueRequest } from "./stash.js";

const DEFAULT_LIMIT = 50;

export function request(ctx: Opening<QueryHandoffsArgs, QueueRequest>): Done {
  if (ctx.args.status === "CLOSED" && callerOf(ctx).kind !== "supervisor") {
    const message = "Only a supervisor can list closed handoffs here. The privacy grant has closedHandoffs.";
    fail({ type: "Unauthorized", message });
  }
  return give(ctx, {
    status: ctx.args.status ?? "WAITING",
    limit: checkPageSize("limit", ctx.args.limit ?? DEFAULT_LIMIT),
    nextToken: checkToken(ctx.args.nextToken, RANK_PATTERN),
    entries: [],
    reads: 0,
  });
}

export function response(ctx: Closing<QueuePage>): HandoffPage {
  return {
    items: ctx.stash.entries.map((entry) => toHandoff(entry, entry.handoff)),
    nextToken: ctx.stash.nextToken ?? null,
  };
}
