import type { MetaItem } from "../../../model/items.js";
import type { Done, Step } from "../../shared/context.js";
import { stashWrittenMeta, updateMeta, type UpdateItem } from "../../shared/dynamodb.js";
import { assignments, updateOf } from "../../shared/expressions.js";
import { now } from "../../shared/values.js";
import type { UpdateStash } from "../stash.js";

type Ctx = Step<UpdateStash, MetaItem>;

export function request(ctx: Ctx): UpdateItem {
  const stash = ctx.stash;
  const time = Math.max(now(), stash.meta.updated_at);
  const changes = assignments({
    customer_id: stash.customerId,
    page_context: stash.pageContext,
    updated_at: time,
    signed_in_at: stash.customerId && !stash.meta.customer_id ? time : undefined,
  });
  const guestOrSameCustomer = {
    text: "(attribute_not_exists(customer_id) OR customer_id = :customer)",
    values: { ":customer": stash.customerId },
  };
  return updateMeta(stash.meta, updateOf(changes, []), stash.customerId ? [guestOrSameCustomer] : []);
}

export function response(ctx: Ctx): Done {
  stashWrittenMeta(ctx);
  return {};
}
