import type { Erasure } from "../../model/api.js";
import type { ErasureRecord } from "../../model/erasure.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { callerOf } from "../shared/caller.js";
import { invoke, outputOf, type Invoke, type LambdaField } from "../shared/lambda.js";
import { endAgentSubscriptions } from "../shared/subscriptions.js";
import { subjectOf, type SubjectArgs } from "./subject.js";
import { toErasure } from "./views.js";

type Ctx = LambdaField<SubjectArgs, ErasureRecord>;

/** A person's name can change or be shared, so the audit record has their id too. */
function requesterOf(ctx: Ctx): string {
  const caller = callerOf(ctx);
  return caller.name === caller.id ? caller.id : `${caller.name} (${caller.id})`;
}

export function request(ctx: Ctx): Invoke {
  const input = { subject: subjectOf(ctx.args), requestedBy: requesterOf(ctx) };
  return invoke<PrivacyActions>({ action: "erase", input });
}

export function response(ctx: Ctx): Erasure {
  const record = outputOf(ctx);
  endAgentSubscriptions(ctx.args);
  return toErasure(record);
}
