import { MemoryClient } from "../../client/memory-client.js";
import { setting } from "../shared/settings.js";

/**
 * One client for the Lambda instance, so that its calls share connections and a circuit breaker.
 * Its caches are too small to hold anything, since an erasure could not reach text that was kept
 * here.
 */
export const memory = new MemoryClient({
  outputs: {
    graphqlUrl: setting("GRAPHQL_URL"),
    tableName: setting("SESSIONS_TABLE"),
    writeBehindQueueUrl: setting("WRITE_BEHIND_QUEUE_URL"),
    sqsEndpoint: process.env.AWS_ENDPOINT_URL,
  },
  cache: { maxBytes: 1 },
  fileCacheBytes: 1,
});
