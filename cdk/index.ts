export { ConversationMemory } from "./conversation-memory.js";
export type { ConversationMemoryProps, ProvisionedCapacity, Retention, UnitRange } from "./props.js";
export type { CannedReply } from "../model/console.js";
