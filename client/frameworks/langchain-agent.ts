// `manga-memory/langchain-agent`: a session as the memory of LangChain's `createAgent`.

import { type AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import { ensureConfig } from "@langchain/core/runnables";
import { type AgentMiddleware, MiddlewareError, type ModelRequest, type Runtime } from "langchain";
import type { MemoryClient, OpenInput } from "../index.js";
import { isRecord } from "../json.js";
import { frameworkAccepts, STAND_INS } from "../prompt/index.js";
import { AgentRun, lastExchangeIn, type ModelName } from "./langchain-run.js";
import { storedId } from "./shared.js";

export type { ReplyLabel } from "./langchain-run.js";

export interface MemoryMiddlewareOptions extends Omit<OpenInput, "sessionId" | "customerId" | "pageContext"> {
  /** You stream replies to the customer, so their text is stored even if it can no longer be the answer. */
  readonly shown?: boolean;
  /**
   * Turns on the prompt cache of Claude, from Anthropic or Bedrock. "1h" suits customers who pause.
   * @default true
   */
  readonly cache?: boolean | "1h";
}

function sessionOf({ configurable }: Runtime): OpenInput {
  const { sessionId, customerId, pageContext } = (configurable ?? {}) as OpenInput;
  // `open` would start a new session, and the agent would seem to forget.
  if (!sessionId) throw new TypeError("Invoke the agent with { configurable: { sessionId } }.");
  return { sessionId, customerId, pageContext };
}

/** With a `responseFormat`, a model call gives several messages, of which the model's own is the first. */
function replyIn(response: AIMessage | { messages: BaseMessage[] }): BaseMessage | undefined {
  return "messages" in response ? response.messages[0] : response;
}

/** A model that was named by a string has both in its configuration. */
function identify({ model }: ModelRequest): ModelName {
  const own = model as { model?: string; _llmType?(): string; _defaultConfig?: Record<string, string> };
  const { modelProvider = own._llmType?.(), model: modelId = own.model } = own._defaultConfig ?? {};
  return { provider: modelProvider ?? "", modelId };
}

/** LangChain's own caching middleware gives its models the same setting, and they place the markers. */
function cacheSettings(request: ModelRequest, cache: boolean | "1h"): Partial<ModelRequest> {
  const { provider, modelId } = identify(request);
  const accepts = frameworkAccepts(provider, modelId);
  // The markers may follow a tool's result, and only Claude takes one there.
  if (!cache || accepts.cache === "unknown" || !accepts.marksResults) return {};
  const ttl = cache === "1h" ? accepts.cache : "5m";
  return { modelSettings: { cache_control: { type: "ephemeral", ttl }, ...request.modelSettings } };
}

/**
 * A `beforeModel` hook may mask a tool's result, which must then not be stored as the tool gave it. Each hook is a
 * step of the graph, so an agent whose first step is the model has none.
 */
function isFirstStep(): boolean {
  return ensureConfig().metadata?.langgraph_step === 1;
}

/** Once any middleware wraps its tools, LangChain no longer tells the model of their errors. */
function errorResult(tool_call_id: string, name: string, error: unknown): ToolMessage {
  const content = `${String(error)}\n Please fix your mistakes.`;
  return new ToolMessage({ tool_call_id, name, content, status: "error" });
}

/**
 * List it first, and invoke the agent with the new message alone. The history comes from the session.
 *
 * @example
 * const agent = createAgent({ model, tools, middleware: [memoryMiddleware(memory)] });
 * await agent.invoke(
 *   { messages: [{ role: "user", id: messageId, content: text }] },
 *   { configurable: { sessionId, customerId } },
 * );
 */
export function memoryMiddleware(
  memory: MemoryClient,
  { shown, cache = true, ...options }: MemoryMiddlewareOptions = {},
): AgentMiddleware {
  // One agent serves many customers at once, and its state may hold only data. So a run is found by its replies.
  const runs = new WeakMap<BaseMessage, AgentRun>();

  async function runOf(messages: BaseMessage[], runtime: Runtime): Promise<AgentRun> {
    const { questions, answer } = lastExchangeIn(messages);
    let run = answer.map((message) => runs.get(message)).find((known) => known !== undefined);
    if (!run) {
      const chat = await memory.open({ ...options, ...sessionOf(runtime) });
      run = await AgentRun.begin(chat, questions, answer);
    }
    for (const message of answer) runs.set(message, run);
    return run;
  }

  /** Takes a refused reply, with any calls in it, out of what the agent gives back. */
  function withdrawn(run: AgentRun, messages: BaseMessage[]): { messages: BaseMessage[] } | undefined {
    if (!run.isSilent) return undefined;
    const last = messages.at(-1);
    const silence = run.silence(last?.type === "ai" ? last.id : undefined);
    runs.set(silence, run);
    return { messages: [silence] };
  }

  return {
    name: "MangaMemory",

    async wrapModelCall(request, handler) {
      const { messages } = request.state;
      const run = await runOf(messages, request.runtime);
      run.savesEachResult ||= isFirstStep();
      await run.saveSteps(messages);
      try {
        const response = run.isSilent
          ? run.silence()
          : await handler({
              ...request,
              ...run.prompt(request.systemMessage, messages, identify(request)),
              ...cacheSettings(request, cache),
            });
        const reply = replyIn(response);
        if (reply) runs.set(run.labelled(reply), run);
        return response;
      } catch (error) {
        await run.exchange.fail(error);
        throw error;
      }
    },

    // Calls are stored before their tools run.
    async afterModel({ messages }, runtime) {
      const run = await runOf(messages, runtime);
      await run.saveSteps(messages, shown);
      return withdrawn(run, messages);
    },

    async wrapToolCall(request, handler) {
      const run = await runOf(request.state.messages, request.runtime);
      const { id: tool_call_id = "", name } = request.toolCall;
      const call = run.exchange.openCalls.find(({ id }) => id === storedId(tool_call_id));
      if (!run.isSilent && call?.state === "deferred") await run.attempt(run.exchange.approve([call.id]));
      if (run.isSilent) return new ToolMessage({ tool_call_id, name, content: STAND_INS.denied });
      let result;
      try {
        result = await handler(request);
      } catch (error) {
        const isInterrupt = isRecord(error) && error.is_bubble_up === true;
        if (isInterrupt && call) await run.exchange.defer([call.id]);
        if (isInterrupt || request.runtime.signal?.aborted || MiddlewareError.isInstance(error)) throw error;
        result = errorResult(tool_call_id, name, error);
      }
      if (run.savesEachResult && ToolMessage.isInstance(result)) await run.saveResult(result);
      return result;
    },

    // The reply waits until here, because other middleware may still replace it.
    async afterAgent({ messages }, runtime) {
      const run = await runOf(messages, runtime);
      await run.saveReply(messages, shown);
      return withdrawn(run, messages);
    },
  };
}
