import { runtime } from "@aws-appsync/utils";
import type { Packed } from "../../../model/items.js";
import type { GzipActions, LambdaReply } from "../../../model/lambda-calls.js";
import type { Done, Step } from "../../shared/context.js";
import { invoke, outputOf, type Invoke } from "../../shared/lambda.js";
import { setting } from "../../shared/values.js";
import type { AppendStash } from "../stash.js";

type Ctx = Step<AppendStash, LambdaReply<Packed>>;

export function request(ctx: Ctx): Invoke {
  if (ctx.stash.textBytes <= setting(ctx, "GZIP_ABOVE_BYTES")) runtime.earlyReturn({});
  return invoke<GzipActions>({
    action: "pack",
    input: { sessionId: ctx.stash.sessionId, body: ctx.stash.body },
  });
}

export function response(ctx: Ctx): Done {
  ctx.stash.packed = outputOf(ctx);
  return {};
}
