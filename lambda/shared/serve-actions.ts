import type { Context } from "aws-lambda";
import type { Actions, LambdaCall, LambdaReply } from "../../model/lambda-calls.js";
import { Refusal } from "./refusal.js";
import { kindOf, logger } from "./telemetry.js";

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

/** Makes the handler of a Lambda that resolvers call. */
export function serveActions<Known extends Actions>(actions: Implementations<Known>): ActionHandler<Known> {
  return async ({ action, input }, context) => {
    try {
      return { output: await actions[action](input, context) };
    } catch (error) {
      if (error instanceof Refusal) return { failure: error.failure };
      logger.error("An action failed", { action, cause: kindOf(error) });
      // Thrown so that Lambda counts it and retries an Event call; without the cause, which it would log.
      throw new Error(`${String(action)} failed: ${kindOf(error)}`);
    }
  };
}
