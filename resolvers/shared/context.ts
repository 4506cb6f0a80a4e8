// What each kind of handler sees. The handlers of a pipeline talk through the stash alone, so that fields
// can share steps. Each declares what it needs from the stash and what it gives to it.

import { type Context as AppSyncContext, runtime } from "@aws-appsync/utils";

export type Common = Pick<AppSyncContext, "env" | "error" | "identity" | "info">;

interface Giver<Gives> {
  readonly stash: object;
  /** For the compiler alone. */
  readonly gives?: Gives;
}

/** A pipeline's `request`, which checks the input and starts the stash. */
export interface Opening<Args, Gives> extends Common, Giver<Gives> {
  readonly args: Args;
}

/** Both handlers of a pipeline's step. */
export interface Step<Needs, Gives = Nothing, Result = unknown> extends Common, Giver<Gives> {
  readonly stash: Readonly<Needs> & object;
  readonly result: Result;
}

/** A pipeline's `response`, which shapes the reply. */
export interface Closing<Needs, Args = unknown> extends Common {
  readonly args: Args;
  readonly stash: Readonly<Needs>;
}

/** Both handlers of a field that one call resolves. */
export interface Unit<Args, Result = unknown> extends Common {
  readonly args: Args;
  readonly result: Result;
}

export type Nothing = object;

/**
 * Only `give` makes a `Done`, so a handler cannot return without putting in the stash what its type
 * declares.
 */
export interface Done {
  readonly given: true;
}

export function give<Gives extends object>(ctx: Giver<Gives>, values: NoInfer<Gives>): Done {
  Object.assign(ctx.stash, values);
  return { given: true };
}

/** Ends a step from its `request`, without a call to its data source. */
export function skip<Gives extends object>(ctx: Giver<Gives>, values: NoInfer<Gives>): never {
  return runtime.earlyReturn(give(ctx, values));
}
