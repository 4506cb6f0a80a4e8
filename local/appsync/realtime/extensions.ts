import type { GraphQLResolveInfo } from "graphql";
import { isObject, type JsonObject, own } from "../json.js";
import type { Position } from "../pipeline.js";
import type { Extension } from "../runtime/runtime.js";
import { enhancedFilter, type Filter } from "./filters.js";

export interface Invalidation {
  readonly subscriptionField: string;
  readonly payload: JsonObject;
}

const MAX_INVALIDATIONS = 5;

/** Collects what the resolvers of one request ask of `extensions`. */
export class Extensions {
  filter: Filter | undefined;
  invalidationFilter: Filter | undefined;
  readonly invalidations: Invalidation[] = [];

  apply(
    extension: Extension,
    argument: unknown,
    position: Position,
    { schema, parentType }: GraphQLResolveInfo,
  ): void {
    if (extension !== "invalidateSubscriptions") {
      if (
        parentType !== schema.getSubscriptionType() ||
        position.handler !== "response" ||
        position.inFunction
      ) {
        throw new TypeError(`${extension} works only in the response handler of a subscription's resolver.`);
      }
      this[extension === "setSubscriptionFilter" ? "filter" : "invalidationFilter"] =
        enhancedFilter(argument);
      return;
    }

    if (parentType !== schema.getMutationType() || position.handler !== "response") {
      throw new TypeError(`${extension} works only in a response handler of a mutation.`);
    }
    const subscriptionField = own(argument, "subscriptionField");
    const payload = own(argument, "payload");
    const fields = schema.getSubscriptionType()?.getFields();
    if (typeof subscriptionField !== "string" || !fields?.[subscriptionField] || !isObject(payload)) {
      throw new TypeError(`${extension} needs a subscriptionField of the schema, and a payload object.`);
    }
    if (this.invalidations.length >= MAX_INVALIDATIONS) {
      throw new RangeError(`${extension} may be called ${MAX_INVALIDATIONS} times in a request at most.`);
    }
    this.invalidations.push({ subscriptionField, payload });
  }
}
