import { runtime } from "@aws-appsync/utils";
import type { SummaryActions } from "../../../model/lambda-calls.js";
import type { Done, Step } from "../../shared/context.js";
import { invoke, type Invoke } from "../../shared/lambda.js";
import type { RedactStash } from "../stash.js";

export function request(ctx: Step<RedactStash>): Invoke {
  if (ctx.stash.redacted.summariesDeleted === 0) runtime.earlyReturn({});
  return invoke<SummaryActions>({ action: "summarize", input: { sessionId: ctx.stash.sessionId } });
}

/** The redaction stands even if this failed: the next summary that falls due makes up for it. */
export function response(): Done {
  return {};
}
