// `manga-memory/ai`: Vercel's AI SDK, and its `useChat`.

export { fromModelMessages } from "../prompt/providers/ai-sdk/read.js";
export { type ModelPrompt, toModelPrompt } from "../prompt/providers/ai-sdk/write.js";
export { saveSteps, type StepOptions, type StepSaver } from "./ai/save-steps.js";
export { beginUIAnswer, type UIAnswer } from "./ai/ui-begin.js";
export { annotateUIMessage, loadUIMessages, toUIMessages, type UIMetadata } from "./ai/ui-messages.js";
export type { UIOptions } from "./ai/ui-parts.js";
