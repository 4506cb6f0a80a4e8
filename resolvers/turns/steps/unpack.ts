import { runtime } from "@aws-appsync/utils";
import type { GzipActions, LambdaReply } from "../../../model/lambda-calls.js";
import type { Done, Step } from "../../shared/context.js";
import { invoke, outputOf, type Invoke } from "../../shared/lambda.js";
import type { ReadStash } from "../stash.js";

type Ctx = Step<ReadStash, LambdaReply<object[]>>;

export function request(ctx: Ctx): Invoke {
  const packed = ctx.stash.turns.map((turn) => turn.packed ?? "").concat([ctx.stash.summary?.packed ?? ""]);
  if (packed.every((entry) => entry === "")) runtime.earlyReturn({});
  return invoke<GzipActions>({ action: "unpack", input: { sessionId: ctx.stash.meta.session_id, packed } });
}

export function response(ctx: Ctx): Done {
  const bodies = outputOf(ctx);
  const turns = ctx.stash.turns;
  // Dropping the gzip keeps the stash small beside the text that it became.
  ctx.stash.turns = turns.map((turn, index) => ({ ...turn, ...bodies[index], packed: "" }));
  if (ctx.stash.summary) ctx.stash.summary = { ...ctx.stash.summary, ...bodies[turns.length] };
  return {};
}
