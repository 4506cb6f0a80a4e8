import { Duration } from "aws-cdk-lib";
import type { GraphqlApi } from "aws-cdk-lib/aws-appsync";
import type { Function } from "aws-cdk-lib/aws-lambda";
import { grantFields } from "./api/grants.js";
import type { Functions } from "./functions.js";
import type { WorkQueue } from "./queues.js";

export interface ExchangeProps {
  readonly api: GraphqlApi;
  readonly writeBehind: WorkQueue;
  readonly filesOrigin: string;
}

/** The function behind `beginExchange` and `saveReply`. Like any orchestrator, it reaches only the API and the queue. */
export function createExchange(
  functions: Functions,
  { api, writeBehind, filesOrigin }: ExchangeProps,
): Function {
  const exchange = functions.add("Exchange", {
    bundle: "exchange",
    description: "Runs the client for beginExchange and saveReply",
    // AppSync waits no longer.
    timeout: Duration.seconds(30),
    environment: {
      GRAPHQL_URL: api.graphqlUrl,
      WRITE_BEHIND_QUEUE_URL: writeBehind.queue.queueUrl,
      FILES_ORIGIN: filesOrigin,
    },
  });
  grantFields(api, exchange, "exchange");
  writeBehind.grantSend(exchange);
  return exchange;
}
