// `manga-memory/langchain-agent`: a session as the memory of LangChain's `createAgent`.

import { AIMessage, type BaseMessage } from "@langchain/core/messages";
import type { AgentMiddleware, Runtime } from "langchain";
import type { MemoryClient, OpenInput } from "../index.js";
import { AgentRun, lastExchangeIn } from "./langchain-agent/run.js";

export interface MemoryMiddlewareOptions extends Omit<OpenInput, "sessionId" | "customerId" | "pageContext"> {
  /** @default "stable" */
  readonly window?: OpenInput["window"];
  /** You stream replies to the customer, so one is stored even if a person has taken over meanwhile. */
  readonly shown?: boolean;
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
  { shown, window = "stable", ...options }: MemoryMiddlewareOptions = {},
): AgentMiddleware {
  // One agent serves many customers at once, and its state may hold only data. So a run is found by its replies.
  const runs = new WeakMap<BaseMessage, AgentRun>();

  async function runOf(messages: BaseMessage[], runtime: Runtime): Promise<AgentRun> {
    const { questions, answer } = lastExchangeIn(messages);
    let run = answer.map((message) => runs.get(message)).find((known) => known !== undefined);
    if (!run) {
      const chat = await memory.open({ ...options, window, ...sessionOf(runtime) });
      run = await AgentRun.begin(chat, questions, answer);
    }
    for (const message of answer) runs.set(message, run);
    return run;
  }

  // There is no `wrapToolCall`, since with one LangChain throws a tool's error instead of telling the model.
  return {
    name: "MangaMemory",

    // It runs after every `beforeModel` hook, so what one of them has masked is neither stored nor sent.
    async wrapModelCall(request, handler) {
      const { messages } = request.state;
      const run = await runOf(messages, request.runtime);
      await run.saveSteps(messages);
      const response = run.exchange.needsAnswer
        ? await handler({ ...request, ...run.prompt(request.systemMessage, messages) })
        : new AIMessage(run.exchange.previousReply ?? "");
      const reply = replyIn(response);
      if (reply) runs.set(run.labelled(reply), run);
      return response;
    },

    // Calls are on record before their tools run.
    async afterModel({ messages }, runtime) {
      await (await runOf(messages, runtime)).saveSteps(messages);
    },

    // The reply waits until here, because other middleware may still replace it.
    async afterAgent({ messages }, runtime) {
      await (await runOf(messages, runtime)).saveReply(messages, shown);
    },
  };
}
