// A session's flags share one item, which is in the list of flagged sessions while any awaits a review.

import { unavailable } from "../../model/errors.js";
import { awaitsReview } from "../../model/flags.js";
import { type FlagsItem, ITEM_VERSION, type MetaItem, type StoredFlag } from "../../model/items.js";
import { flagsKey } from "../../model/keys.js";
import { listKey } from "../../model/listing.js";
import { itemTtl } from "../../model/session.js";
import { Refusal } from "../shared/refusal.js";
import { readItem, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { updateIf } from "../shared/update.js";

const MAX_ATTEMPTS = 8;
/** The oldest give way. */
const MAX_FLAGS = 50;

type Flags = Pick<FlagsItem, "flags" | "reviewed_through" | "reviewed_by" | "reviewed_at">;
type Cause = Omit<StoredFlag, "at">;

export function readFlags(meta: MetaItem): Promise<FlagsItem | undefined> {
  return readItem(flagsKey(meta.session_id, meta.generation));
}

function write(meta: MetaItem, flags: Flags, revision: number): Promise<FlagsItem | undefined> {
  const listed = awaitsReview(flags) ? listKey("F", meta.created_at) : undefined;
  const attributes = Object.entries({
    v: ITEM_VERSION,
    ttl: itemTtl(meta),
    created_at: meta.created_at,
    revision: revision + 1,
    flags: flags.flags,
    reviewed_through: flags.reviewed_through,
    reviewed_by: flags.reviewed_by,
    reviewed_at: flags.reviewed_at,
    listed,
  }).filter(([, value]) => value !== undefined);
  return updateIf(SESSIONS_TABLE, flagsKey(meta.session_id, meta.generation), {
    update: `SET ${attributes.map(([name]) => `#${name} = :${name}`).join(", ")}${listed ? "" : " REMOVE listed"}`,
    condition: "attribute_not_exists(pk) OR revision = :read",
    names: Object.fromEntries(attributes.map(([name]) => [`#${name}`, name])),
    values: {
      ":read": revision,
      ...Object.fromEntries(attributes.map(([name, value]) => [`:${name}`, value])),
    },
  });
}

/**
 * Reads, changes and writes the flags, and tries again after a race. `changeOf` gives undefined to
 * leave them as they are.
 */
async function change(
  meta: MetaItem,
  changeOf: (stored: Flags) => Partial<Flags> | undefined,
): Promise<void> {
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const stored = (await readFlags(meta)) ?? { flags: [], revision: 0 };
    const changed = changeOf(stored);
    if (!changed || (await write(meta, { ...stored, ...changed }, stored.revision))) return;
  }
  throw new Refusal(unavailable("others are flagging the session"));
}

function isFor(flag: StoredFlag, cause: Cause): boolean {
  const subjectOf = (each: Cause): string | undefined => each.exchange ?? each.turn_id ?? each.handoff_id;
  return flag.reason === cause.reason && subjectOf(flag) === subjectOf(cause);
}

/** Safe to repeat: the same cause again does not undo a review. */
export function flagSession(meta: MetaItem, cause: Cause): Promise<void> {
  return change(meta, ({ flags, reviewed_through = 0 }) => {
    if (flags.some((flag) => isFor(flag, cause))) return undefined;
    // Later than anything a supervisor has seen, whatever the clocks say.
    const at = Math.max(Date.now(), reviewed_through + 1, (flags[0]?.at ?? 0) + 1);
    return { flags: [{ ...cause, at }, ...flags].slice(0, MAX_FLAGS) };
  });
}

export function withdrawFlag(meta: MetaItem, cause: Cause): Promise<void> {
  return change(meta, ({ flags }) => {
    const others = flags.filter((flag) => !isFor(flag, cause));
    return others.length < flags.length ? { flags: others } : undefined;
  });
}

/** Covers the flags up to the time `through`. */
export function reviewFlags(meta: MetaItem, reviewer: string, through = Infinity): Promise<void> {
  return change(meta, ({ flags, reviewed_through = 0 }) => {
    const newest = flags.find((flag) => flag.at <= through);
    if (flags.length > 0 && (newest?.at ?? 0) <= reviewed_through) return undefined;
    return {
      reviewed_through: newest?.at ?? reviewed_through,
      reviewed_by: reviewer,
      reviewed_at: Date.now(),
    };
  });
}
