import { ITEM_VERSION, type Key, type MetaItem, type StoredMeta } from "../../../model/items.js";
import { metaKey } from "../../../model/keys.js";
import { listKey } from "../../../model/listing.js";
import { nextGeneration, NO_RECENT_TURNS } from "../../../model/session.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type PutItem, writtenMeta } from "../../shared/dynamodb.js";
import { allOf } from "../../shared/expressions.js";
import { now, setting, toAttributes } from "../../shared/values.js";
import type { NewSession, Predecessor, Written } from "../stash.js";

type Ctx = Step<NewSession & Predecessor, Written, MetaItem>;

/**
 * Whether the expired session had turns. If it was empty but had itself replaced one that had
 * turns, that counts too, since no exchange has told the customer yet.
 */
function hadConversation(expired: StoredMeta | undefined): boolean {
  return !!expired && expired.erased_at === undefined && (expired.turn_count > 0 || !!expired.restarted);
}

export function request(ctx: Ctx): PutItem {
  const stash = ctx.stash;
  if (stash.live) skip(ctx, { written: stash.live });

  const startedAt = nextGeneration(stash.expired, now());
  const ttl = Math.round(startedAt / 1000) + stash.ttlSeconds;
  const graceSeconds = setting(ctx, "HANDOFF_GRACE_SECONDS");
  const meta: Omit<MetaItem, keyof Key> = {
    v: ITEM_VERSION,
    ttl,
    grace: graceSeconds > 0 ? { usual_ttl: ttl, latest_ttl: ttl + graceSeconds } : undefined,
    session_id: stash.sessionId,
    customer_id: stash.customerId,
    tier: stash.tier,
    generation: startedAt,
    created_at: startedAt,
    listed: listKey("S", startedAt),
    updated_at: startedAt,
    turn_count: 0,
    recent: NO_RECENT_TURNS,
    page_context: stash.pageContext,
    restarted: hadConversation(stash.expired) ? true : undefined,
  };
  const idIsFree = stash.expired
    ? {
        text: "attribute_not_exists(pk) OR generation = :expired",
        values: { ":expired": stash.expired.generation },
      }
    : { text: "attribute_not_exists(pk)" };
  return {
    operation: "PutItem",
    key: toAttributes(metaKey(stash.sessionId)),
    attributeValues: toAttributes(meta),
    condition: allOf([idIsFree]),
  };
}

export function response(ctx: Ctx): Done {
  return give(ctx, { written: writtenMeta(ctx) });
}
