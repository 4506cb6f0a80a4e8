import type { LambdaReply, PrivacyActions } from "../../../model/lambda-calls.js";
import type { Done, Step } from "../../shared/context.js";
import { invoke, outputOf, type Invoke } from "../../shared/lambda.js";
import type { RedactStash } from "../stash.js";

type Ctx = Step<RedactStash, LambdaReply<RedactStash["redacted"]>>;

export function request(ctx: Ctx): Invoke {
  const input = { sessionId: ctx.stash.sessionId, turnId: ctx.stash.turnId };
  return invoke<PrivacyActions>({ action: "redact", input });
}

export function response(ctx: Ctx): Done {
  ctx.stash.redacted = outputOf(ctx);
  return {};
}
