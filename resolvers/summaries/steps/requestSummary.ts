import { runtime } from "@aws-appsync/utils";
import type { SummaryActions } from "../../../model/lambda-calls.js";
import { isSummaryDue } from "../../../model/summary.js";
import type { Done, Step } from "../../shared/context.js";
import { invokeLater, type Invoke } from "../../shared/lambda.js";
import type { AppendStash } from "../../turns/stash.js";

export function request(ctx: Step<AppendStash>): Invoke {
  const stash = ctx.stash;
  const due = isSummaryDue(stash.meta.turn_count);
  // A retry of a turn that was already counted looks late too, and needs no repair.
  const late = stash.late && !stash.contended;
  if (!due && !late) runtime.earlyReturn({});

  const input = { sessionId: stash.sessionId, due };
  return invokeLater<SummaryActions>({
    action: "roll",
    input: late ? { ...input, lateTurnId: stash.turnId } : input,
  });
}

/** Ignores a failure to send: the turn is stored, and the next run catches up. */
export function response(): Done {
  return {};
}
