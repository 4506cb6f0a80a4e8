// `manga-memory/ai`: to and from the messages of Vercel's AI SDK.

export { fromModelMessages } from "../prompt/providers/ai-sdk/read.js";
export { type ModelPrompt, toModelPrompt } from "../prompt/providers/ai-sdk/write.js";
export { beginUIAnswer, type UIAnswer } from "./ui-messages/begin.js";
export { loadUIMessages, toUIMessages, type UIMetadata, type UIOptions } from "./ui-messages/messages.js";
export { saveSteps, type StepSaver } from "./ui-messages/save-steps.js";
