import { util } from "@aws-appsync/utils";
import type { ListedSessionPage, QuerySessionsArgs } from "../../model/api.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { rule } from "../../model/rules.js";
import { checkPageSize, checkToken, enforce } from "../shared/input.js";
import { type Invoke, invoke, type LambdaUnit, outputOf } from "../shared/lambda.js";
import { toListedSession } from "./views.js";

type Ctx = LambdaUnit<QuerySessionsArgs, PrivacyActions["sessions"]["output"]>;

const DEFAULT_LIMIT = 20;
const END_OF_TIME = 9999999999999;
const TOKEN_PATTERN = "[0-9]{13}\\.(0|[0-9]{13})\\.[^\\p{Cc}]{1,128}";

export function request(ctx: Ctx): Invoke {
  const args = ctx.args;
  const since = args.since ? util.time.parseISO8601ToEpochMilliSeconds(args.since) : 0;
  const until = args.until ? util.time.parseISO8601ToEpochMilliSeconds(args.until) : END_OF_TIME;
  enforce([rule("since", "must not be after until", since <= until)]);
  const limit = checkPageSize("limit", args.limit ?? DEFAULT_LIMIT);
  const token = checkToken(args.nextToken, TOKEN_PATTERN);
  return invoke<PrivacyActions>({
    action: "sessions",
    input: { since, until, flagged: args.flagged ?? false, limit, token },
  });
}

export function response(ctx: Ctx): ListedSessionPage {
  const page = outputOf(ctx);
  return { items: page.rows.map((row) => toListedSession(row)), nextToken: page.nextToken ?? null };
}
