/** What tests import. Only `hooks.ts` needs vitest, so a benchmark imports the other files directly. */
export { ApiError } from "./api-error.js";
export { type Caller, callerFor, callersFor } from "./caller.js";
export { type CliProcess, runCli, spawnCli, spawnNode, startLocalCli } from "./cli.js";
export { hasSharedData, readConversations, sharedDataPath, turnsOf } from "./conversations.js";
export { startEngine } from "./dynamodb/engine.js";
export { type DynamoDbProxy, startProxy } from "./dynamodb/proxy.js";
export { temporaryFolder, useStack } from "./hooks.js";
export { operations, schema } from "./operations.js";
export { projectPath } from "./paths.js";
export { allTurns, appendAll, contentsOf, newSession, numberedTurns, uniqueId } from "./sessions.js";
export { startTestStack, type TestStack, type TestStackOptions } from "./stack.js";
export type { Subscription } from "./subscriber.js";
export { resourcesOf } from "./template.js";
export { listen } from "./listen.js";
