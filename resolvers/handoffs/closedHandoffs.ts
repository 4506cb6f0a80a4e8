import { util } from "@aws-appsync/utils";
import type { HandoffPage, QueryClosedHandoffsArgs } from "../../model/api.js";
import { RANK_PATTERN } from "../../model/handoff-rank.js";
import type { ClosedPage, PrivacyActions } from "../../model/lambda-calls.js";
import { idRule } from "../../model/rules.js";
import { givenOnly, type Optional } from "../../model/values.js";
import { checkPageSize, checkToken, enforce } from "../shared/input.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";
import { toHandoff } from "../shared/views.js";

type Ctx = LambdaUnit<QueryClosedHandoffsArgs, ClosedPage>;

const DEFAULT_LIMIT = 50;

function timeOf(dateTime: Optional<string>): number | undefined {
  return dateTime ? util.time.parseISO8601ToEpochMilliSeconds(dateTime) : undefined;
}

export function request(ctx: Ctx): Invoke {
  const args = ctx.args;
  enforce([idRule("sessionId", args.sessionId)]);
  const filters = givenOnly({
    sessionId: args.sessionId ?? undefined,
    since: timeOf(args.since),
    until: timeOf(args.until),
    nextToken: checkToken(args.nextToken, RANK_PATTERN),
  });
  const limit = checkPageSize("limit", args.limit ?? DEFAULT_LIMIT);
  return invoke<PrivacyActions>({ action: "closedHandoffs", input: { ...filters, limit } });
}

export function response(ctx: Ctx): HandoffPage {
  const page = outputOf(ctx);
  return {
    items: page.entries.map((entry) => toHandoff(entry, entry.handoff)),
    nextToken: page.nextToken ?? null,
  };
}
