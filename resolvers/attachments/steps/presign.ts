import type { Download } from "../../../model/api.js";
import type { AttachmentActions, LambdaReply } from "../../../model/lambda-calls.js";
import type { WithMeta } from "../../sessions/stash.js";
import { tokenOf } from "../../shared/caller.js";
import { type Done, give, type Step } from "../../shared/context.js";
import { type Invoke, invoke, outputOf } from "../../shared/lambda.js";
import type { Presigned, UrlRequest } from "../stash.js";

type Ctx = Step<UrlRequest & WithMeta, Presigned, LambdaReply<Download[]>>;

export function request(ctx: Ctx): Invoke {
  const stash = ctx.stash;
  return invoke<AttachmentActions>({
    action: "urls",
    input: { sessionId: stash.sessionId, meta: stash.meta, files: stash.files, forCustomer: !!tokenOf(ctx) },
  });
}

export function response(ctx: Ctx): Done {
  return give(ctx, { downloads: outputOf(ctx) });
}
