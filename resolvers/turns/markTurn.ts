import type { MutationMarkTurnArgs, TurnEvent } from "../../model/api.js";
import { noSuchTurn } from "../../model/errors.js";
import { idListRules, rule, usageRules } from "../../model/rules.js";
import { toStoredUsage } from "../../model/usage.js";
import { isGiven } from "../../model/values.js";
import type { WithMeta } from "../sessions/stash.js";
import { type Closing, type Done, give, type Opening } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId, enforce } from "../shared/input.js";
import { toTurnEvent } from "../shared/views.js";
import type { Amending, Unpacked } from "./stash.js";

export function request(ctx: Opening<MutationMarkTurnArgs, Amending>): Done {
  const args = ctx.args;
  const hasMark = isGiven(args.pausedCalls) || isGiven(args.refusedFiles) || isGiven(args.usage);
  enforce(
    [rule("pausedCalls, refusedFiles or usage", "must be given", hasMark)].concat(usageRules(args.usage)),
  );
  enforce(
    idListRules("pausedCalls", args.pausedCalls).concat(idListRules("refusedFiles", args.refusedFiles)),
  );
  return give(ctx, {
    sessionId: checkId("sessionId", args.sessionId),
    soughtResponseId: checkId("responseId", args.responseId),
    set: {
      paused_calls: args.pausedCalls ?? undefined,
      refused_files: args.refusedFiles ?? undefined,
      model_usage: args.usage ? toStoredUsage(args.usage) : undefined,
    },
  });
}

export function response(ctx: Closing<WithMeta & Unpacked>): TurnEvent {
  const turn = ctx.stash.turns[0];
  if (!turn) fail(noSuchTurn("responseId", "must name a stored turn that has not been redacted"));
  return toTurnEvent(ctx.stash.meta, turn, true);
}
