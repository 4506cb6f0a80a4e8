import type { MetaItem, StoredMeta } from "../../model/items.js";
import { isLive, statusOf, whyNotLive } from "../../model/session.js";
import { callerOf } from "./caller.js";
import type { Step } from "./context.js";
import { fail } from "./fail.js";
import { now } from "./values.js";

export function requireLive(meta: StoredMeta | null | undefined): MetaItem {
  if (!isLive(meta, now())) fail(whyNotLive(meta));
  return meta;
}

export function requireReadable(ctx: Step<unknown>, meta: MetaItem): void {
  if (callerOf(ctx).kind === "agent" && statusOf(meta) === "BOT") {
    fail({
      type: "Unauthorized",
      message: "An agent can read a session only while it is handed off. Ask a supervisor.",
    });
  }
}
