export { ConversationMemory } from "./conversation-memory.js";
export type {
  ConsoleDomain,
  ConversationMemoryProps,
  ProvisionedCapacity,
  Retention,
  UnitRange,
} from "./props.js";
export type { CannedReply } from "../model/console.js";
export type { Groups } from "../model/groups.js";
