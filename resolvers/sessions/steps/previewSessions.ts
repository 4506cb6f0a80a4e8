import type { LambdaReply, PreviewedSession, PrivacyActions } from "../../../model/lambda-calls.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type Invoke, invoke, outputOf } from "../../shared/lambda.js";
import type { CustomerListing, CustomerPage, Previews } from "../stash.js";

type Ctx = Step<CustomerListing & CustomerPage, Previews, LambdaReply<PreviewedSession[]>>;

export function request(ctx: Ctx): Invoke {
  const stash = ctx.stash;
  if (stash.needsOnlyIndex || stash.entries.length === 0) skip(ctx, { previewed: undefined });
  const sessionIds = stash.entries.map((entry) => entry.session_id);
  return invoke<PrivacyActions>({ action: "previews", input: { customerId: stash.customerId, sessionIds } });
}

export function response(ctx: Ctx): Done {
  return give(ctx, { previewed: outputOf(ctx) });
}
