export { ConversationMemory } from "./conversation-memory.js";
export type { ConversationMemoryProps, Retention } from "./props.js";
