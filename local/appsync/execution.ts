import { type GraphQLError, type GraphQLResolveInfo, locatedError, responsePathAsArray } from "graphql";
import { AUTH_TYPES, type Caller } from "./authentication.js";
import { FieldError, notAuthorized } from "./errors.js";
import type { FieldLog } from "./field-log.js";
import { givenArguments } from "./graphql/execute.js";
import { selectionSetGraphQL, selectionSetList, trimToSelection } from "./graphql/selections.js";
import { type JsonObject, own } from "./json.js";
import { runResolver } from "./pipeline.js";
import { Extensions } from "./realtime/extensions.js";
import type { Resolver } from "./resolvers.js";
import type { ApiProperties } from "./resources.js";
import type { Runtime } from "./runtime/runtime.js";

export interface Engine {
  readonly properties: ApiProperties;
  readonly runtime: Runtime;
  readonly resolvers: ReadonlyMap<string, Resolver>;
  readonly log: FieldLog;
}

const TIMEOUT_SECONDS = 30;
const DEFAULT_RESOLVER_COUNT_LIMIT = 10_000;

/**
 * Runs the resolvers of one request: enforces its limits, and collects their appended errors and
 * extensions.
 */
export class Execution {
  readonly appendedErrors: GraphQLError[] = [];
  readonly extensions = new Extensions();
  #resolverCount = 0;
  #timedOut = false;
  #timer: NodeJS.Timeout | undefined;
  readonly #timeout = new Promise<void>((resolve) => {
    this.#timer = setTimeout(() => {
      this.#timedOut = true;
      resolve();
    }, TIMEOUT_SECONDS * 1000).unref();
  });

  constructor(
    private readonly engine: Engine,
    private readonly caller: Caller,
  ) {}

  resolve(source: unknown, args: JsonObject, info: GraphQLResolveInfo): unknown {
    const resolver = this.engine.resolvers.get(`${info.parentType.name}.${info.fieldName}`);
    return resolver
      ? this.#run(resolver, source, givenArguments(args, info), info)
      : own(source, info.fieldName);
  }

  finish(): void {
    clearTimeout(this.#timer);
  }

  #checkDeadline(): void {
    if (this.#timedOut)
      throw new FieldError(`Execution timed out after ${TIMEOUT_SECONDS} seconds.`, "ExecutionTimeout");
  }

  #countResolver(): void {
    const { ResolverCountLimit = 0 } = this.engine.properties;
    const limit = ResolverCountLimit > 0 ? ResolverCountLimit : DEFAULT_RESOLVER_COUNT_LIMIT;
    if (++this.#resolverCount > limit) {
      throw new FieldError(`A request may run ${limit} resolvers at most.`, "ResolverExecutionLimitReached");
    }
  }

  async #run(
    resolver: Resolver,
    source: unknown,
    args: JsonObject,
    info: GraphQLResolveInfo,
  ): Promise<unknown> {
    const { runtime, properties, log } = this.engine;
    const { fieldName, parentType, variableValues } = info;
    const field = `${parentType.name}.${fieldName}`;
    const selected = selectionSetList(info);
    const report = (error: FieldError): FieldError => {
      log.resolved(field, args, error);
      return new FieldError(
        error.message,
        error.errorType,
        trimToSelection(error.data, selected),
        error.errorInfo,
      );
    };

    try {
      this.#countResolver();
      const running = runResolver(runtime, resolver, {
        context: {
          arguments: args,
          source: source ?? null,
          identity: this.caller.identity,
          env: properties.EnvironmentVariables ?? {},
          request: { headers: { ...this.caller.headers, cookie: undefined }, domainName: null },
          info: { fieldName, parentTypeName: parentType.name, variables: variableValues },
        },
        selectionSetList: selected,
        selectionSetGraphQL: selectionSetGraphQL(info),
        checkDeadline: () => {
          this.#checkDeadline();
        },
        effectsAt: (position) => ({
          authType: AUTH_TYPES[this.caller.mode],
          unauthorized: () => notAuthorized(parentType.name, fieldName),
          appendError: (error) => {
            this.appendedErrors.push(
              locatedError(report(error), info.fieldNodes, responsePathAsArray(info.path)),
            );
          },
          extend: (extension, argument) => {
            this.extensions.apply(extension, argument, position, info);
          },
        }),
      });
      const value = await Promise.race([running, this.#timeout]);
      this.#checkDeadline();
      log.resolved(field, args);
      return value;
    } catch (error) {
      throw report(
        error instanceof FieldError ? error : new FieldError("The local AppSync failed.", "InternalFailure"),
      );
    }
  }
}
