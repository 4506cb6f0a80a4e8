// The Lambda checks the session itself, since it must delete the uploads of a session that has
// ended.

import type { MutationStoreAttachmentsArgs, Upload } from "../../model/api.js";
import type { AttachmentActions } from "../../model/lambda-calls.js";
import { idRule, ownerRule, sessionRules, uploadRules } from "../../model/rules.js";
import { givenOnly } from "../../model/values.js";
import { callerOf } from "../shared/caller.js";
import { checkTime, enforce } from "../shared/input.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";

type Ctx = LambdaUnit<MutationStoreAttachmentsArgs, Upload[]>;

export function request(ctx: Ctx): Invoke {
  const input = ctx.args.input;
  const caller = callerOf(ctx);
  enforce(sessionRules(input).concat([ownerRule(input), idRule("responseId", input.responseId)]));
  enforce(uploadRules(input.files));
  return invoke<AttachmentActions>({
    action: "store",
    input: {
      sessionId: input.sessionId,
      responseId: input.responseId,
      files: input.files,
      ...givenOnly({
        customerId: input.customerId,
        asGuest: input.asGuest,
        begunAt: checkTime("begunAt", input.begunAt),
        agentId: caller.kind === "service" ? undefined : caller.id,
      }),
    },
  });
}

export function response(ctx: Ctx): Upload[] {
  return outputOf(ctx);
}
