// `manga-memory/client`: what an orchestrator imports.

export type {
  AppendTurnInput,
  Context,
  Erasure,
  Handoff,
  Role,
  Session,
  SessionExport,
  SessionRef,
  SessionStatus,
  StartSessionInput,
  Summary,
  Tier,
  ToolCall,
  Turn,
  TurnEvent,
} from "../model/api.js";
export type { ErrorType } from "../model/errors.js";
export { isMemoryError, MemoryError } from "./errors.js";
export {
  type ConverseOptions,
  type ConverseRequest,
  type OpenAIMessage,
  type PromptOptions,
  type PromptSource,
  type Reply,
  toConverse,
  toOpenAI,
  type TurnDraft,
} from "./formats/index.js";
export { MemoryClient } from "./memory-client.js";
export type { CallOptions, MemoryClientOptions } from "./options.js";
