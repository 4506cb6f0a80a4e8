import { types } from "node:util";
import type { HandlerCall } from "../../types.js";
import { FieldError } from "../errors.js";
import type { FieldLog } from "../field-log.js";
import { own } from "../json.js";
import { type Bundle, compileBundle, type Handlers } from "./bundle.js";
import { createRealm, only, type Realm, unsupported } from "./realm.js";
import { pureUtil } from "./util.js";

export type Extension =
  "setSubscriptionFilter" | "setSubscriptionInvalidationFilter" | "invalidateSubscriptions";

/** What a handler can learn or do beyond its `ctx`. */
export interface Effects {
  readonly authType: string;
  unauthorized(): FieldError;
  appendError(error: FieldError): void;
  extend(extension: Extension, argument: unknown): void;
}

export interface Returned {
  readonly value: unknown;
  /** Set if the handler called `runtime.earlyReturn`. */
  readonly skipTo?: "NEXT" | "END";
}

export interface Runtime extends Pick<Realm, "adopt"> {
  compile(name: string, code: string): Bundle;
  /** Throws nothing but a `FieldError`. */
  call(bundle: Bundle, handler: keyof Handlers, context: object, effects: Effects): Returned;
}

/** Not an `Error`, whose stack trace would cost more than the handler that it ends. */
class EarlyReturn {
  constructor(readonly returned: Returned) {}
}

export function createRuntime(
  log: Pick<FieldLog, "console">,
  onHandler?: (call: HandlerCall) => void,
): Runtime {
  // Handlers are synchronous, so only one is ever running.
  let running: Effects | undefined;
  const effects = (): Effects => running ?? unsupported("Calling this outside a handler");
  const extension =
    (name: Extension) =>
    (argument: unknown): void => {
      effects().extend(name, release(argument));
    };

  const realm = createRealm({
    log: (...values: unknown[]): void => {
      log.console("log", values);
    },
    error: (...values: unknown[]): void => {
      log.console("error", values);
    },
  });
  const imports = only("@aws-appsync/utils", {
    util: only("util", {
      ...pureUtil(realm),
      authType: (): string => effects().authType,
      error: (...details: unknown[]): never => {
        throw toFieldError(details);
      },
      appendError: (...details: unknown[]): void => {
        effects().appendError(toFieldError(details));
      },
      unauthorized: (): never => {
        throw effects().unauthorized();
      },
    }),
    runtime: only("runtime", {
      earlyReturn: (value: unknown, options: unknown): never => {
        const skipTo = own(options, "skipTo") ?? "NEXT";
        if (skipTo !== "NEXT" && skipTo !== "END") unsupported("A skipTo other than NEXT or END");
        // eslint-disable-next-line @typescript-eslint/only-throw-error
        throw new EarlyReturn({ value: release(value), skipTo });
      },
    }),
    extensions: only("extensions", {
      setSubscriptionFilter: extension("setSubscriptionFilter"),
      setSubscriptionInvalidationFilter: extension("setSubscriptionInvalidationFilter"),
      invalidateSubscriptions: extension("invalidateSubscriptions"),
    }),
  });

  return {
    adopt: (value) => realm.adopt(value),
    compile: (name, code) => compileBundle(realm, imports, name, code),
    call(bundle, handler, context, handlerEffects) {
      onHandler?.({ code: bundle.code, handler, context: contextAsJson(context) });
      running = handlerEffects;
      try {
        return { value: release(bundle.load()[handler](context)) };
      } catch (error) {
        if (error instanceof EarlyReturn) return error.returned;
        if (error instanceof FieldError) throw error;
        // The realm's errors are not instances of our Error.
        throw new FieldError(types.isNativeError(error) ? error.message : "The handler failed.", "Code");
      } finally {
        running = undefined;
      }
    },
  };
}

/** Without the request's headers, which hold credentials, and without what only repeats the arguments. */
function contextAsJson(context: object): string {
  const info = own(context, "info");
  const names = ["fieldName", "parentTypeName", "selectionSetList", "selectionSetGraphQL"];
  const fullInfo = Object.fromEntries(names.map((name) => [name, own(info, name)]));
  return JSON.stringify({ ...context, args: undefined, request: undefined, info: fullInfo });
}

/**
 * Copies a value out of the realm as JSON, which is all that leaves a handler on AWS. APPSYNC_JS
 * cannot tell undefined from null, so an undefined member leaves as a null.
 */
function release(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value, (_name, member: unknown) => member ?? null));
}

function toFieldError([message, type, data, errorInfo]: unknown[]): FieldError {
  if (typeof message !== "string") unsupported("An error message that is not a string");
  return new FieldError(message, typeof type === "string" ? type : null, release(data), release(errorInfo));
}
