import { extensions } from "@aws-appsync/utils";
import { givenOnly } from "../../model/values.js";

/**
 * Delivers one session's events, or all events if `sessionId` is undefined. With no filter, AppSync
 * would match a null argument to no event.
 */
export function deliverOnly(sessionId: string | undefined): void {
  extensions.setSubscriptionFilter({
    filterGroup: [
      { filters: [{ fieldName: "sessionId", operator: sessionId ? "eq" : "ne", value: sessionId ?? "" }] },
    ],
  });
}

/** An agent's subscription can be ended by its session's id, or by its customer's. */
interface Subject {
  readonly sessionId?: string;
  readonly customerId?: string;
}

/** AppSync authorizes a subscription once, so access that can be lost has to be revocable. */
export function makeRevocable(subject: Subject): void {
  extensions.setSubscriptionInvalidationFilter({
    filterGroup: Object.entries(givenOnly(subject)).map((entry) => ({
      filters: [{ fieldName: entry[0], operator: "eq", value: entry[1] }],
    })),
  });
}

export function endAgentSubscriptions(subject: Subject): void {
  extensions.invalidateSubscriptions({ subscriptionField: "onTurn", payload: subject });
  extensions.invalidateSubscriptions({ subscriptionField: "onNote", payload: subject });
}
