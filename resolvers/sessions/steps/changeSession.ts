import { digits } from "../../../model/digits.js";
import type { MetaItem } from "../../../model/items.js";
import { MAX_STATE_LENGTH } from "../../../model/limits.js";
import { stateRule } from "../../../model/rules.js";
import { jsonOf, patched, type StatePatch } from "../../../model/state.js";
import { type Done, give, skip, type Step } from "../../shared/context.js";
import { type UpdateItem, updateMeta, writtenMeta } from "../../shared/dynamodb.js";
import { assignments, type Clause, updateOf } from "../../shared/expressions.js";
import { enforce } from "../../shared/input.js";
import { now } from "../../shared/values.js";
import type { SessionUpdate, WithMeta, Written } from "../stash.js";

type Ctx = Step<SessionUpdate & WithMeta & Partial<Written>, Written, MetaItem>;

interface Change {
  readonly set: Clause[];
  readonly remove: string[];
  readonly conditions: Clause[];
}

/**
 * Other writers may change other keys meanwhile. The update fails only if they have written so much
 * that the state might no longer fit.
 */
function stateChange(meta: MetaItem, patch: StatePatch): Change {
  const state = patched(meta.state_entries, patch);
  enforce([stateRule(state)]);
  const names: Record<string, string> = {};
  const count = {
    text: "state_written = if_not_exists(state_written, :zero) + :length",
    names,
    values: { ":zero": 0, ":length": jsonOf(patch.set).length },
  };
  if (!meta.state_entries) {
    const set = assignments({ state_entries: state }).concat([count]);
    return { set, remove: [], conditions: [{ text: "attribute_not_exists(state_entries)" }] };
  }

  const set = Object.entries(patch.set).map((entry, index): Clause => {
    const values: Record<string, unknown> = {};
    names[`#s${digits(index)}`] = entry[0];
    values[`:s${digits(index)}`] = entry[1];
    return { text: `state_entries.#s${digits(index)} = :s${digits(index)}`, values };
  });
  const remove = patch.remove.map((key, index) => {
    names[`#r${digits(index)}`] = key;
    return `state_entries.#r${digits(index)}`;
  });
  const stillFits = {
    text: "attribute_exists(state_entries) AND state_written <= :room",
    values: { ":room": (meta.state_written ?? 0) + MAX_STATE_LENGTH - jsonOf(state).length },
  };
  return { set: set.concat([count]), remove, conditions: [stillFits] };
}

function ownerConditions(update: SessionUpdate): Clause[] {
  if (!update.customerId && !update.asGuest) return [];
  // No customer has the empty id, so a guest's change needs a session with none.
  const text = "(attribute_not_exists(customer_id) OR customer_id = :customer)";
  return [{ text, values: { ":customer": update.customerId ?? "" } }];
}

export function request(ctx: Ctx): UpdateItem {
  const stash = ctx.stash;
  if (stash.written) skip(ctx, { written: stash.written });

  const isSignIn = !!stash.customerId && !stash.meta.customer_id;
  // A sign-in is dated after the guest's last message, even in the same millisecond, so that the
  // reply to that message is still accepted as the guest's.
  const time = Math.max(now(), stash.meta.updated_at + (isSignIn ? 1 : 0));
  const changes = assignments({
    customer_id: stash.customerId,
    page_context: stash.pageContext,
    updated_at: time,
    signed_in_at: isSignIn ? time : undefined,
  });
  const state = stash.patch ? stateChange(stash.meta, stash.patch) : undefined;
  return updateMeta(stash.meta, updateOf(changes.concat(state?.set ?? []), state?.remove ?? []), [
    ...ownerConditions(stash),
    ...(state?.conditions ?? []),
  ]);
}

export function response(ctx: Ctx): Done {
  return give(ctx, { written: writtenMeta(ctx) });
}
