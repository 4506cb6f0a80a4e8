import type { StoredMeta } from "../../../model/items.js";
import { metaKey } from "../../../model/keys.js";
import { stashLiveMeta } from "../../shared/access.js";
import { callerOf } from "../../shared/caller.js";
import type { Done, SessionStash, Step } from "../../shared/context.js";
import { getItem, type GetItem } from "../../shared/dynamodb.js";
import { fail } from "../../shared/fail.js";
import { handoffConflict } from "../rules.js";

type Ctx = Step<SessionStash, StoredMeta | null>;

export function request(ctx: Ctx): GetItem {
  return getItem(metaKey(ctx.stash.sessionId));
}

export function response(ctx: Ctx): Done {
  stashLiveMeta(ctx);
  const handoff = ctx.stash.meta.handoff;
  if (handoff?.status !== "CLAIMED" || handoff.agent_id !== callerOf(ctx).id) {
    fail(handoffConflict("Only the agent who holds the claim can reply. Claim the conversation first."));
  }
  return {};
}
