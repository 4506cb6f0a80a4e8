import type { Context as AppSyncContext } from "@aws-appsync/utils";
import type { MetaItem } from "../../model/items.js";

type Common = Pick<AppSyncContext, "env" | "error" | "identity" | "info">;

/** What a field's own handlers see. They check the input, fill the stash and shape the reply. */
export interface Field<Args, Stash> extends Common {
  readonly args: Args;
  readonly stash: Stash;
}

/** What a pipeline step sees. Steps talk through the stash alone, so that fields can share them. */
export interface Step<Stash, Result = unknown> extends Common {
  readonly stash: Stash;
  readonly result: Result;
}

export interface SessionStash {
  sessionId: string;
  /** As last read or written. */
  meta: MetaItem;
  /** A conditional write of META failed, so it must be read again. */
  contended?: boolean;
}

/** A step with nothing to add to the stash still has to return a value. */
export type Done = Record<string, never>;
