import type { MutationAnnotateTurnArgs, TurnEvent } from "../../model/api.js";
import { noSuchTurn } from "../../model/errors.js";
import { annotationsRule } from "../../model/rules.js";
import { toJson } from "../../model/values.js";
import type { WithMeta } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId, enforce, requireSessionIdSelected } from "../shared/input.js";
import { toTurnEvent } from "../shared/views.js";
import type { Amending, Unpacked } from "./stash.js";

export function request(ctx: Opening<MutationAnnotateTurnArgs, Amending>): Done {
  requireSessionIdSelected(ctx);
  enforce([annotationsRule(ctx.args.annotations)]);
  const annotations = toJson(ctx.args.annotations);
  return give(ctx, {
    sessionId: checkId("sessionId", ctx.args.sessionId),
    soughtResponseId: checkId("responseId", ctx.args.responseId),
    set: { annotations },
    remove: annotations ? [] : ["annotations"],
  });
}

export function response(ctx: Closing<WithMeta & Unpacked>): TurnEvent {
  const turn = ctx.stash.turns[0];
  if (!turn) fail(noSuchTurn("responseId", "must name a stored turn that has not been redacted"));
  // A duplicate, so that a subscriber who relays new turns does not relay this one again.
  return toTurnEvent(ctx.stash.meta, turn, true);
}
