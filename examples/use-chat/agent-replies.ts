// `useChat` hears only the answers to its own requests. This brings it an agent's replies too.

import type { UIMessage } from "ai";
import type { ChatConnection, ChatMessage } from "manga-memory/browser";

type SetMessages = (update: (shown: UIMessage[]) => UIMessage[]) => void;

function toUIMessage({ id, text, author }: ChatMessage): UIMessage {
  return { id, role: "assistant", metadata: { agent: { name: author } }, parts: [{ type: "text", text }] };
}

/** Adds the agents' replies that are missing, and takes away those that have been redacted. */
function withAgentReplies(shown: UIMessage[], stored: readonly ChatMessage[]): UIMessage[] {
  const fromAgents = stored.filter(({ from }) => from === "agent");
  const redacted = fromAgents.filter(({ state }) => state === "redacted").map(({ id }) => id);
  const missing = fromAgents.filter(({ id }) => !shown.some((message) => message.id === id));
  return [...shown, ...missing.map(toUIMessage)].filter(({ id }) => !redacted.includes(id));
}

/** Call it in an effect, with the `setMessages` of `useChat`. It gives the effect's clean-up. */
export function showAgentReplies(chat: ChatConnection, setMessages: SetMessages): () => void {
  const merge = (): void => setMessages((shown) => withAgentReplies(shown, chat.getState().messages));
  merge();
  return chat.subscribe(merge);
}
