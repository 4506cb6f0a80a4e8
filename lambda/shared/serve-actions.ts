import type { Context } from "aws-lambda";
import type { Actions, LambdaCall, LambdaReply } from "../../model/lambda-calls.js";
import { givenOnly } from "../../model/values.js";
import { Refusal } from "./refusal.js";
import { kindOf, logger } from "./telemetry.js";
import { sessionOf, traced, type ItemType } from "./tracing.js";

type Implementations<Known extends Actions> = {
  [Name in keyof Known]: (
    input: Known[Name]["input"],
    context: Context,
  ) => Known[Name]["output"] | Promise<Known[Name]["output"]>;
};

export type ActionHandler<Known extends Actions> = (
  call: LambdaCall<Known>,
  context: Context,
) => Promise<LambdaReply<unknown>>;

/** Makes the handler of a Lambda that resolvers call. `itemType` tags its spans. */
export function serveActions<Known extends Actions>(
  itemType: ItemType,
  actions: Implementations<Known>,
): ActionHandler<Known> {
  return async ({ action, input: sent }, context) => {
    // APPSYNC_JS cannot tell undefined from null, so what a resolver leaves out arrives as a null.
    const input = givenOnly(sent);
    try {
      const tags = { sessionId: sessionOf(input), itemType };
      return { output: await traced(String(action), tags, () => actions[action](input, context)) };
    } catch (error) {
      if (error instanceof Refusal) return { failure: error.failure };
      logger.error("An action failed", { action, cause: kindOf(error) });
      // Thrown so that Lambda counts it and retries an Event call; without the cause, which it would log.
      throw new Error(`${String(action)} failed: ${kindOf(error)}`);
    }
  };
}
