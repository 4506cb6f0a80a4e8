import { DefaultChatTransport, type UIMessage } from "ai";

/** For `useChat({ id, messages, transport })`. The server has the history, so only the last message is sent. */
export function chatTransport(
  api: string,
  headers?: Record<string, string>,
): DefaultChatTransport<UIMessage> {
  return new DefaultChatTransport({
    api,
    headers,
    prepareSendMessagesRequest: ({ id, trigger, messageId, messages }) => ({
      body: { id, trigger, messageId, messages: messages.slice(-1) },
    }),
  });
}
