import type { MutationUpdateSessionArgs, Session } from "../../model/api.js";
import { ANOTHER_CUSTOMERS_SESSION } from "../../model/errors.js";
import type { Done, Field } from "../shared/context.js";
import { fail } from "../shared/fail.js";
import { checkId, checkOptionalId, checkPageContext } from "../shared/input.js";
import { toSession } from "../shared/views.js";
import type { UpdateStash } from "./stash.js";

type Ctx = Field<MutationUpdateSessionArgs, UpdateStash>;

export function request(ctx: Ctx): Done {
  ctx.stash.sessionId = checkId("sessionId", ctx.args.input.sessionId);
  ctx.stash.customerId = checkOptionalId("customerId", ctx.args.input.customerId);
  ctx.stash.pageContext = checkPageContext(ctx.args.input.pageContext);
  return {};
}

export function response(ctx: Ctx): Session {
  // The session is still live, so the update can only have failed over who owns it.
  if (ctx.stash.contended) fail(ANOTHER_CUSTOMERS_SESSION);
  return toSession(ctx.stash.meta);
}
