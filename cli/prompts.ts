// A context as the prompt of each format that the client can spell.

import { toModelPrompt } from "../client/frameworks/ai.js";
import {
  type Format,
  jsonText,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
} from "../client/prompt/index.js";
import { agentItemsOf } from "../client/prompt/providers/agents/write.js";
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
    const { toLangChain } = await import("../client/prompt/providers/langchain/write.js");
    const { system, messages } = toLangChain(context);
    const instructions = system === "" ? [] : [{ type: "system", data: { content: system } }];
    return { messages: [...instructions, ...messages.map((message) => message.toDict())] };
  },
};

/** Plain JSON, with bytes in base64 as an API's client would send them. */
export async function promptOf(context: Context, format: Format): Promise<unknown> {
  return JSON.parse(jsonText(await SPELLINGS[format](context)));
}
