import { extensions } from "@aws-appsync/utils";
import { givenOnly } from "./values.js";

/** What an agent's `onTurn` subscription can be ended by. */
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
}
