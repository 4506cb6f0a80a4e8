// What people call the columns of a table of messages, or the keys of its rows in JSON. The preferred name comes first.

const SESSION = ["sessionid", "conversationid", "chatid", "threadid", "session", "conversation"];
const CUSTOMER = ["customerid", "customer", "userid"];
const TIME = ["timestamp", "createdat"];

/** A row for each message. */
export const MESSAGE_NAMES = {
  sessionId: SESSION,
  role: ["role", "speaker", "sender", "from"],
  content: ["content", "text", "message"],
  customerId: CUSTOMER,
  author: ["author", "name"],
  timestamp: TIME,
  toolCalls: ["toolcalls"],
  toolCallId: ["toolcallid"],
};

const pairs = (speakers: string[], nouns: string[]): string[] =>
  speakers.flatMap((speaker) => nouns.map((noun) => speaker + noun));

/**
 * A row for each exchange. `user` is tried last, since in a file that also has, say, `question`, it
 * holds the customer's name.
 */
export const EXCHANGE_NAMES = {
  sessionId: SESSION,
  question: [
    ...pairs(["user", "human", "customer"], ["input", "message", "query", "question", "prompt", "text"]),
    ...["question", "prompt", "query", "input", "request", "message", "human", "user"],
  ],
  answer: [
    ...pairs(
      ["ai", "assistant", "bot", "chatbot", "model", "llm"],
      ["response", "message", "reply", "answer", "output", "text"],
    ),
    ...["answer", "response", "reply", "output", "completion", "assistant", "bot", "ai"],
  ],
  customerId: ["customerid", "userid"],
  timestamp: TIME,
};

/** Where the best of `wanted` is among `names`, or -1. */
export function positionOf(wanted: readonly string[], names: readonly string[]): number {
  return wanted.map((name) => names.indexOf(name)).find((index) => index >= 0) ?? -1;
}
