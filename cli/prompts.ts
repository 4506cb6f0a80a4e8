// A context as the prompt of each format that the client can spell.

import { toModelPrompt } from "../client/frameworks/ai.js";
import { agentItemsOf } from "../client/prompt/agents.js";
import { toAnthropic, toConverse, toOpenAI, toResponses } from "../client/prompt/index.js";
import { jsonText } from "../client/prompt/native-json.js";
import type { Format } from "../client/prompt/native.js";
import { normalize } from "../client/prompt/normalize.js";
import type { Context } from "../client/index.js";

const SPELLINGS: Record<Format, (context: Context) => object | Promise<object>> = {
  converse(context) {
    // The bot's tools are not known here, and with none its calls would become text.
    const { toolConfig, ...request } = toConverse(context, { toolConfig: { tools: [{}] } });
    return request;
  },
  openai: (context) => ({ messages: toOpenAI(context) }),
  anthropic: (context) => toAnthropic(context),
  responses: (context) => toResponses(context),
  "ai-sdk": (context) => toModelPrompt(context),
  "openai-agents": (context) => ({ input: agentItemsOf(context) }),
  async langchain(context) {
    const { messagesOf } = await import("../client/prompt/langchain.js");
    const messages = messagesOf(normalize(context, { format: "langchain" }));
    return { messages: messages.map((message) => message.toDict()) };
  },
};

/** Plain JSON, with bytes in base64 as an API's client would send them. */
export async function promptOf(context: Context, format: Format): Promise<unknown> {
  return JSON.parse(jsonText(await SPELLINGS[format](context)));
}
