// The example of each framework, around one scripted model and one set of tools.

import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import * as agents from "@openai/agents";
import * as strands from "@strands-agents/sdk";
import * as ai from "ai";
import * as langchain from "langchain";
import type { MemoryClient } from "manga-memory/client";
import { onTestFinished } from "vitest";
import { z } from "zod";
import { answerWithAiSdk } from "../../examples/ai-sdk.js";
import { shopAgent } from "../../examples/langchain.js";
import { answerWithAgent } from "../../examples/openai-agents.js";
import { answerWithStrands } from "../../examples/strands.js";
import { startBedrock } from "../support/bedrock.js";
import { uniqueId } from "../support/index.js";
import { calls, finishes, says, streamingModel } from "./use-chat.js";

agents.setTracingDisabled(true);
process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = "false";

export interface Script {
  /** Given the prompt as JSON. Gives a final reply, or the names of the tools to call. */
  think(prompt: string): Promise<string | string[]>;
  tools: Record<string, () => Promise<string>>;
}

type Message = Record<"sessionId" | "customerId" | "messageId" | "text", string>;
/** Gives the reply to post. */
type Bot = (memory: MemoryClient, script: Script, message: Message) => Promise<string | undefined>;

/** What each call reports, in its framework's way: 100 tokens in, of which 80 are read from the cache and 15 written. */
const outputOf = (next: string | string[]) => (typeof next === "string" ? 7 : 3);

const schema = z.object({});
const description = "A tool";
const opened = async (memory: MemoryClient, { sessionId, customerId, messageId, text }: Message) =>
  [await memory.open({ sessionId, customerId }), { messageId, text }] as const;

export const BOTS: Record<string, Bot> = {
  async "the AI SDK"(memory, { think, tools }, message) {
    const model = streamingModel(async (prompt) => {
      const next = await think(JSON.stringify(prompt));
      const parts = typeof next === "string" ? says(next) : next.map((name) => calls(uniqueId(), name));
      const usage = {
        inputTokens: { total: 100, cacheRead: 80, cacheWrite: 15 },
        outputTokens: { total: outputOf(next) },
      };
      return [...parts, { ...finishes(typeof next === "string" ? "stop" : "tool-calls"), usage }];
    });
    const set = Object.entries(tools).map(([name, execute]) => [
      name,
      ai.tool({ inputSchema: schema, execute }),
    ]);
    return (await answerWithAiSdk(...(await opened(memory, message)), model, Object.fromEntries(set))).reply;
  },

  LangChain(memory, { think, tools }, message) {
    class Model extends BaseChatModel {
      _llmType() {
        return "scripted";
      }
      model = "mock";
      bindTools = () => this;
      async _generate(prompt) {
        const next = await think(JSON.stringify(prompt));
        const tool_calls =
          typeof next === "string" ? [] : next.map((name) => ({ id: uniqueId(), name, args: {} }));
        const content = typeof next === "string" ? next : "";
        const input_token_details = { cache_read: 80, cache_creation: 15 };
        const usage_metadata = { input_tokens: 100, output_tokens: outputOf(next), input_token_details };
        return {
          generations: [{ text: content, message: new AIMessage({ content, tool_calls, usage_metadata }) }],
        };
      }
    }
    const list = Object.entries(tools).map(([name, run]) =>
      langchain.tool(run, { name, description, schema }),
    );
    return shopAgent(memory, { model: new Model({}), tools: list })(message);
  },

  async "OpenAI Agents"(memory, { think, tools }, message) {
    async function getResponse({ input }) {
      const next = await think(JSON.stringify(input));
      const output =
        typeof next === "string"
          ? [
              {
                type: "message",
                role: "assistant",
                status: "completed",
                content: [{ type: "output_text", text: next }],
              },
            ]
          : next.map((name) => ({ type: "function_call", callId: uniqueId(), name, arguments: "{}" }));
      const inputTokensDetails = { cached_tokens: 80, cache_write_tokens: 15 };
      const usage = new agents.Usage({ inputTokens: 100, outputTokens: outputOf(next), inputTokensDetails });
      return { usage, output, providerData: { model: "mock" } };
    }
    const list = Object.entries(tools).map(([name, execute]) =>
      agents.tool({ name, description, parameters: schema, execute }),
    );
    const agent = new agents.Agent({ name: "shop", model: { getResponse }, tools: list });
    return (await answerWithAgent(...(await opened(memory, message)), agent)).reply;
  },

  async Strands(memory, { think, tools }, message) {
    const { endpoint, stop } = await startBedrock(({ messages }) => async (response) => {
      const next = await think(JSON.stringify(messages)).catch(() => undefined);
      if (next === undefined) return void response.writeHead(403).end('{"message":"Down"}');
      const [content, stopReason] =
        typeof next === "string"
          ? [[{ text: next }], "end_turn"]
          : [next.map((name) => ({ toolUse: { toolUseId: uniqueId(), name, input: {} } })), "tool_use"];
      const cache = { cacheReadInputTokens: 80, cacheWriteInputTokens: 15 };
      const usage = {
        inputTokens: 5,
        outputTokens: outputOf(next),
        totalTokens: 100 + outputOf(next),
        ...cache,
      };
      response.end(
        JSON.stringify({
          output: { message: { role: "assistant", content } },
          stopReason,
          usage,
          metrics: { latencyMs: 1 },
        }),
      );
    });
    onTestFinished(stop);
    const clientConfig = { endpoint, credentials: { accessKeyId: "test", secretAccessKey: "test" } };
    const model = new strands.BedrockModel({
      modelId: "mock",
      region: "us-east-1",
      stream: false,
      clientConfig,
    });
    const list = Object.entries(tools).map(([name, callback]) =>
      strands.tool({ name, description, inputSchema: schema, callback }),
    );
    return (await answerWithStrands(...(await opened(memory, message)), model, list)).reply;
  },
};
