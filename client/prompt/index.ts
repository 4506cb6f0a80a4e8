// Prompts for every model, made from stored turns, and turns made from every model's replies. It is all pure.
//
//   accepts.ts   what each API and model takes
//   parts.ts     what any provider's message is made of
//   providers/   a reader and a writer for each
//   read/        from a reply to the turns that are stored
//   native/      what a turn keeps of its message
//   build/       from a window of turns to the steps that a writer spells
//   files/       which files a prompt shows, and how

export { frameworkAccepts } from "./accepts.js";
export { messageOf } from "./build/prompt.js";
export { windowOf } from "./build/shown.js";
export { withOpenings } from "./build/signatures.js";
export { filesToShow } from "./files/choice.js";
export { jsonText } from "./native/json.js";
export { hasReasoning } from "./native/labels.js";
export { partsOf } from "./parts.js";
export { inlineFileIn, inputText } from "./providers/ai-sdk/read.js";
export { type AnthropicOptions, type AnthropicRequest, toAnthropic } from "./providers/anthropic/write.js";
export { StreamedMessage } from "./providers/converse/stream.js";
export {
  type ConverseOptions,
  type ConverseRequest,
  type ConverseToolConfig,
  toConverse,
} from "./providers/converse/write.js";
export { type OpenAIMessage, toOpenAI } from "./providers/openai/write.js";
export { type ResponsesRequest, toResponses } from "./providers/responses/write.js";
export { blockedIf, textDraft } from "./read/drafts.js";
export { withStorableIds } from "./read/fit.js";
export { Repeats } from "./read/repeats.js";
export { type Reply, turnsOfReply } from "./read/reply.js";
export { EMPTY_MEMO, type PreparedReply, prepareReply, type ReplyMemo, withHeld } from "./read/saving.js";
export { storable } from "./read/storable.js";
export { type ModelCall, type UsageRead, usagesOf, withUsage } from "./read/usage.js";
export type { Fields, Format, PromptOptions, PromptSource, PromptTurn, TurnDraft } from "./types.js";
export { fileLine, STAND_INS, tagged } from "./wording.js";
