export { type AnthropicOptions, type AnthropicRequest, toAnthropic } from "./anthropic.js";
export {
  type ConverseOptions,
  type ConverseRequest,
  type ConverseToolConfig,
  toConverse,
} from "./converse.js";
export { type OpenAIMessage, toOpenAI } from "./openai.js";
export { type Reply, turnsOfReply } from "./reply.js";
export { type ResponsesRequest, toResponses } from "./responses.js";
export type { PromptOptions, PromptSource, PromptTurn, TurnDraft } from "./types.js";
export { withoutReasoning } from "./native.js";
export { type Opening, openingOf, readOpening } from "./opening.js";
export { type Storable, storable } from "./storable.js";
