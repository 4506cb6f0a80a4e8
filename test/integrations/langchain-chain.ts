import type { BaseMessage } from "@langchain/core/messages";
import { type Runnable, RunnableWithMessageHistory } from "@langchain/core/runnables";
import type { MemoryClient } from "manga-memory/client";
import { MemoryChatHistory } from "manga-memory/langchain";

/** LangChain has deprecated this class, but programs that use it must keep working. */
export const withMemory = (
  runnable: Runnable<BaseMessage[], BaseMessage>,
  memory: MemoryClient,
  customerId?: string,
) =>
  new RunnableWithMessageHistory({
    runnable,
    getMessageHistory: (sessionId: string) => new MemoryChatHistory(memory, { sessionId, customerId }),
  });
