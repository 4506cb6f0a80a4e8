import { util } from "@aws-appsync/utils";
import type { MutationStartSessionArgs, Session } from "../../model/api.js";
import { A_GUESTS_SESSION, ANOTHER_CUSTOMERS_SESSION } from "../../model/errors.js";
import { defaultTier } from "../../model/session.js";
import type { Done, Field } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkOptionalId, checkPageContext, checkRange } from "../shared/input.js";
import { endAgentSubscriptions } from "../shared/subscriptions.js";
import { setting } from "../shared/values.js";
import { toSession } from "../shared/views.js";
import type { StartStash } from "./stash.js";

type Ctx = Field<MutationStartSessionArgs, StartStash>;

export function request(ctx: Ctx): Done {
  const input = ctx.args.input;
  const sessionId = checkOptionalId("sessionId", input.sessionId);
  const customerId = checkOptionalId("customerId", input.customerId);
  const tier = input.tier ?? defaultTier(customerId);
  const retention = setting(ctx, `RETENTION_SECONDS_${tier}`);

  ctx.stash.sessionId = sessionId ?? util.autoId();
  ctx.stash.idIsNew = !sessionId;
  ctx.stash.customerId = customerId;
  ctx.stash.tier = tier;
  ctx.stash.ttlSeconds = checkRange("ttlSeconds", input.ttlSeconds ?? retention, 1, retention);
  ctx.stash.pageContext = checkPageContext(input.pageContext);
  return {};
}

export function response(ctx: Ctx): Session {
  const owner = ctx.stash.meta.customer_id;
  if (owner && owner !== ctx.stash.customerId) fail(ANOTHER_CUSTOMERS_SESSION);
  if (!owner && ctx.stash.customerId) fail(A_GUESTS_SESSION);
  // An agent who still watches the expired session must not see the new one.
  if (ctx.stash.expired) endAgentSubscriptions({ sessionId: ctx.stash.sessionId });
  return toSession(ctx.stash.meta);
}
