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
export {
  EMPTY_MEMO,
  messageOf,
  type PreparedReply,
  prepareReply,
  type ReplyMemo,
  withHeld,
  withOpenings,
} from "./saving.js";
export { StreamedMessage } from "./converse-stream.js";
export { filesToShow } from "./file-choice.js";
export { blockedIf, inputText, partsOf, textDraft } from "./drafts.js";
export { withStorableIds } from "./fit.js";
export { inlineFileIn } from "./inline-files.js";
export { dataUrlOf, type Fields, jsonText } from "./native-json.js";
export { type Format, hasReasoning } from "./native.js";
export { Repeats } from "./repeats.js";
export { windowOf } from "./shown.js";
export { fileLine, STAND_INS, tagged } from "./wording.js";
