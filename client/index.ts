// `manga-memory/client`: what an orchestrator imports.

export type {
  AppendTurnInput,
  Attachment,
  AttachmentInput,
  Context,
  CustomerTurn,
  Download,
  Erasure,
  Flag,
  FlagReason,
  Handoff,
  HandoffOutcome,
  ListedSession,
  Note,
  NotKept,
  Role,
  Session,
  SessionExport,
  SessionPart,
  SessionRef,
  SessionStatus,
  StartSessionInput,
  Summary,
  Tier,
  ToolCall,
  Turn,
  TurnEvent,
  TurnSearch,
  Updates,
  Usage,
  Upload,
} from "../model/api.js";
export type { ErrorType, Reason } from "../model/errors.js";
export type { HandoffEvent } from "../model/events.js";
export type { NewFile } from "./attachments/files.js";
export type { RedisClient } from "./outage/redis.js";
export type { Chat, Respond } from "./chat/chat.js";
export type { Exchange } from "./chat/exchange.js";
export type { MetricRecord } from "./chat/metrics.js";
export type { ConverseStream } from "./chat/save-stream.js";
export type {
  Answer,
  BeginInput,
  Loaded,
  OpenInput,
  RecallOptions,
  SaveOptions,
  StoredFile,
  UpdatesOptions,
} from "./chat/types.js";
export { isLost, isMemoryError, MemoryError } from "./errors.js";
export type { ChatContext, ContextSource, Saved } from "./exchange/types.js";
export {
  type AnthropicOptions,
  type AnthropicRequest,
  type ConverseOptions,
  type ConverseRequest,
  type OpenAIMessage,
  type PromptOptions,
  type PromptSource,
  type Reply,
  type ResponsesRequest,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
  type TurnDraft,
} from "./prompt/index.js";
export { MemoryClient } from "./memory-client.js";
export type { CustomerAccess } from "./operations.js";
export type { CallOptions, MemoryClientOptions } from "./options.js";
export { type RecallTool, recallTool } from "./recall-tool.js";
export type { WatchOptions } from "./watch.js";
