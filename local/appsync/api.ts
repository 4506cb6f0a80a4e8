import { type DocumentNode, getNamedType, type GraphQLSchema, OperationTypeNode } from "graphql";
import type { Resource, Services, Template } from "../types.js";
import { type Authenticate, type Caller, createAuthenticator } from "./authentication.js";
import { type Authorize, createAuthorizer } from "./authorization.js";
import { malformed, notAuthorized, Refusal, refusal } from "./errors.js";
import { type Engine, Execution } from "./execution.js";
import { createFieldLog } from "./field-log.js";
import { createDocumentLoader } from "./graphql/documents.js";
import { executeOperation, givenArguments, type ResolveField, type Result } from "./graphql/execute.js";
import { type Operation, readOperation } from "./graphql/operation.js";
import { AWS_JSON } from "./graphql/scalars.js";
import { buildAppSyncSchema, subscribedMutations } from "./graphql/schema.js";
import { type JsonObject, own, parseJson } from "./json.js";
import { Broker, type Subscriber } from "./realtime/broker.js";
import { argumentFilter } from "./realtime/filters.js";
import { loadResolvers } from "./resolvers.js";
import type { ApiProperties, SchemaProperties } from "./resources.js";
import { createRuntime } from "./runtime/runtime.js";

export interface Listener {
  next(result: Result): void;
  evict(): void;
}

interface RootField {
  readonly name: string;
  readonly responseKey: string;
  readonly args: JsonObject;
}

/** The template's GraphQL API, apart from its transports. Methods refuse by throwing a `Refusal`. */
export class Api {
  readonly authenticate: Authenticate;
  readonly #schema: GraphQLSchema;
  readonly #authorize: Authorize;
  readonly #loadDocument: (query: string) => DocumentNode;
  readonly #engine: Engine;
  readonly #broker: Broker;
  readonly #log: (line: string) => void;

  constructor(services: Services) {
    const api = theOnly<ApiProperties>(services.template, "AWS::AppSync::GraphQLApi");
    const { Definition } = theOnly<SchemaProperties>(
      services.template,
      "AWS::AppSync::GraphQLSchema",
    ).properties;
    if (Definition === undefined) throw new Error("The schema's Definition must be inline in the template.");
    const log = createFieldLog(api, services.log);
    const runtime = createRuntime(log, services.onHandler);

    this.authenticate = createAuthenticator(api, services);
    this.#log = (line) => {
      services.log(api.logicalId, line);
    };
    this.#schema = buildAppSyncSchema(Definition);
    this.#authorize = createAuthorizer(this.#schema, api, services.iam);
    this.#loadDocument = createDocumentLoader(this.#schema, api.properties);
    this.#engine = {
      properties: api.properties,
      runtime,
      log,
      resolvers: loadResolvers(services, this.#schema, runtime),
    };
    this.#broker = new Broker(subscribedMutations(this.#schema), this.#log);
  }

  /** Runs a query or a mutation. */
  async run(request: string, caller: Caller): Promise<Result> {
    const operation = readOperation(request, this.#loadDocument);
    const kind = operation.definition.operation;
    if (kind === OperationTypeNode.SUBSCRIPTION)
      throw malformed("Subscriptions need a WebSocket to /graphql/realtime.");

    const { result, roots, execution } = await this.#execute(operation, caller);
    if (kind === OperationTypeNode.MUTATION) {
      for (const { name, responseKey } of roots) {
        // The reply itself is published, so subscribers get only what this caller selected.
        const payload = result.data?.[responseKey] ?? null;
        if (payload !== null) await this.#broker.publish(name, payload);
      }
      for (const invalidation of execution.extensions.invalidations) this.#broker.invalidate(invalidation);
    }
    return result;
  }

  /** Authorizes a subscription and runs its resolver. Gives the function that ends it. */
  async subscribe(request: string, caller: Caller, listener: Listener): Promise<() => void> {
    const operation = readOperation(request, this.#loadDocument);
    if (operation.definition.operation !== OperationTypeNode.SUBSCRIPTION) {
      throw refusal(400, "UnsupportedOperation", "Only subscriptions are supported over the WebSocket.");
    }
    const { result, roots, execution } = await this.#execute(operation, caller);
    if (result.errors) throw new Refusal(200, result.errors);
    const [root] = roots;
    if (!root) throw malformed("The subscription selects no field.");

    const subscriber: Subscriber = {
      field: root.name,
      filter: execution.extensions.filter ?? argumentFilter(root.args),
      invalidationFilter: execution.extensions.invalidationFilter,
      deliver: async (payload) => {
        listener.next(
          await executeOperation(this.#schema, operation, this.#guard(caller, fromPublished(payload))),
        );
      },
      evict: () => {
        listener.evict();
      },
    };
    return this.#broker.add(subscriber);
  }

  /** Turns anything that was thrown into the refusal that the client gets. */
  explain(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    // The frames only: a message could quote the request.
    const frames = error instanceof Error ? error.stack?.match(/^ +at .*$/gm) : undefined;
    this.#log(["Internal failure", ...(frames ?? [])].join("\n"));
    return refusal(500, "InternalFailure", "The local AppSync failed.");
  }

  async #execute(
    operation: Operation,
    caller: Caller,
  ): Promise<{ result: Result; roots: RootField[]; execution: Execution }> {
    const execution = new Execution(this.#engine, caller);
    const roots: RootField[] = [];
    const resolve = this.#guard(caller, (source, args, info) => {
      if (!info.path.prev)
        roots.push({
          name: info.fieldName,
          responseKey: String(info.path.key),
          args: givenArguments(args, info),
        });
      return execution.resolve(source, args, info);
    });
    try {
      const result = await executeOperation(this.#schema, operation, resolve, execution.appendedErrors);
      return { result, roots, execution };
    } finally {
      execution.finish();
    }
  }

  #guard(caller: Caller, resolve: ResolveField): ResolveField {
    return (source, args, info) => {
      if (!this.#authorize(caller, info.parentType, info.fieldName))
        throw notAuthorized(info.parentType.name, info.fieldName);
      return resolve(source, args, info);
    };
  }
}

/** Reads fields from a mutation's reply, where AWSJSON is already text. */
function fromPublished(payload: unknown): ResolveField {
  const revive = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(revive);
    return typeof value === "string" ? parseJson(value) : value;
  };
  return (source, _args, { path, fieldName, returnType }) => {
    const value = path.prev ? own(source, fieldName) : payload;
    return getNamedType(returnType).name === AWS_JSON.name ? revive(value) : value;
  };
}

function theOnly<Properties>(template: Template, type: string): Resource<Properties> {
  const [resource, another] = template.resources<Properties>(type);
  if (!resource || another) throw new Error(`The template must have exactly one ${type}.`);
  return resource;
}
