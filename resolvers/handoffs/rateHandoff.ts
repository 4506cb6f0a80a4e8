import type { Handoff, MutationRateHandoffArgs } from "../../model/api.js";
import { MAX_COMMENT_LENGTH, MAX_RATING, MIN_RATING } from "../../model/limits.js";
import { lengthRule, rangeRule } from "../../model/rules.js";
import type { WithMeta } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { checkId, checkOwner, enforce } from "../shared/input.js";
import { toHandoff } from "../shared/views.js";
import type { Rated, Rating } from "./stash.js";

export function request(ctx: Opening<MutationRateHandoffArgs, Rating>): Done {
  const args = ctx.args;
  const comment = args.comment ?? "";
  enforce([
    rangeRule("rating", args.rating, MIN_RATING, MAX_RATING),
    lengthRule("comment", comment, MAX_COMMENT_LENGTH),
  ]);
  return give(ctx, {
    sessionId: checkId("sessionId", args.sessionId),
    owner: checkOwner(args),
    handoffId: checkId("handoffId", args.handoffId),
    rating: args.rating,
    comment: comment.trim(),
  });
}

export function response(ctx: Closing<WithMeta & Rated>): Handoff {
  return toHandoff(ctx.stash.meta, ctx.stash.rated);
}
