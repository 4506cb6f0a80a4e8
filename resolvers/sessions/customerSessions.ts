import { util } from "@aws-appsync/utils";
import type { QueryCustomerSessionsArgs, SessionRef } from "../../model/api.js";
import { type Closing, type Common, type Done, give, type Opening } from "../shared/context.js";
import { checkId, checkPageSize, checkToken } from "../shared/input.js";
import { toSessionBasics } from "../shared/views.js";
import type { CustomerListing, CustomerPage, Previews } from "./stash.js";

const DEFAULT_LIMIT = 20;
const IN_INDEX = "nextToken|__typename|items(/(sessionId|turnCount|updatedAt|expiresAt|__typename))?";

/**
 * Whether the index holds every selected field. `selectionSetList` shows an alias in place of the
 * field's name, so any unknown name counts as a field that the index lacks.
 */
function needsOnlyIndex(ctx: Common): boolean {
  const namesMore = util.matches("[\\s\\S]*\\b(status|preview)\\b[\\s\\S]*", ctx.info.selectionSetGraphQL);
  return !namesMore && ctx.info.selectionSetList.every((field) => util.matches(IN_INDEX, field));
}

export function request(ctx: Opening<QueryCustomerSessionsArgs, CustomerListing>): Done {
  return give(ctx, {
    customerId: checkId("customerId", ctx.args.customerId),
    token: checkToken(ctx.args.nextToken, "[0-9]{13}\\.[^\\p{Cc}]+"),
    limit: checkPageSize("limit", ctx.args.limit ?? DEFAULT_LIMIT),
    needsOnlyIndex: needsOnlyIndex(ctx),
  });
}

export function response(ctx: Closing<CustomerPage & Previews>): {
  items: Partial<SessionRef>[];
  nextToken: string | null;
} {
  const stash = ctx.stash;
  const items = stash.previewed
    ? stash.previewed.map((each) => ({
        ...toSessionBasics(each),
        status: each.status,
        preview: each.preview ?? null,
      }))
    : stash.entries.map((entry) => toSessionBasics(entry));
  return { items, nextToken: stash.nextToken };
}
