// Each format behind one interface: how to write a reply in it, read one, and check a prompt.

import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import { modelMessageSchema } from "ai";
import {
  type PromptSource,
  toAnthropic,
  toConverse,
  toOpenAI,
  toResponses,
  type TurnDraft,
  turnsOfReply,
} from "../../client/prompt/index.js";
import { turnsOfAgentItems } from "../../client/prompt/providers/agents/read.js";
import { agentItemsOf } from "../../client/prompt/providers/agents/write.js";
import { fromModelMessages } from "../../client/prompt/providers/ai-sdk/read.js";
import { toModelPrompt } from "../../client/prompt/providers/ai-sdk/write.js";
import { turnsOfMessage } from "../../client/prompt/providers/langchain/read.js";
import { toLangChain } from "../../client/prompt/providers/langchain/write.js";
import { anthropicFaults, converseFaults, openAIFaults, responsesFaults } from "./rules.js";
import { toolConfig } from "./support.js";

/** Of whichever format. */
type Message = ReturnType<typeof JSON.parse>;

/** `extra` is fields that no format knows. */
export type Part = { extra: object } & (
  { kind: "text" | "reasoning" | "unknown"; text: string } | { kind: "call"; id: string; input: object }
);

export interface Dialect {
  reply(parts: Part[], extra: object): Message;
  result(id: string, text: string): Message;
  read(message: Message): TurnDraft[];
  prompt(source: PromptSource): Message[];
  faults(prompt: Message[]): string[];
}

const callsIn = (parts: Part[]) => parts.filter((part) => part.kind === "call");
const ofKind = (parts: Part[], kind: string) =>
  parts.filter((part) => part.kind !== "call").filter((part) => part.kind === kind);
const asOpenAICall = (id: string, name: string, input: unknown) => ({
  id,
  type: "function",
  function: { name, arguments: JSON.stringify(input) },
});

/** The frameworks pass their messages on to APIs with OpenAI's rules of order. */
function said(role: string, content: unknown, calls: object[] = []): Message {
  const isEmpty = typeof content === "string" ? content === "" : (content as unknown[]).length === 0;
  const text = isEmpty ? null : typeof content === "string" ? content : "parts";
  return { role, content: text, ...(calls.length > 0 && { tool_calls: calls }) };
}

const converse: Dialect = {
  reply: (parts, extra) => ({
    role: "assistant",
    ...extra,
    content: parts.map((part) => {
      if (part.kind === "call")
        return { toolUse: { toolUseId: part.id, name: "stock", input: part.input, ...part.extra } };
      if (part.kind === "text") return { text: part.text, ...part.extra };
      if (part.kind === "unknown") return { novelty: { note: part.text, ...part.extra } };
      return { reasoningContent: { reasoningText: { text: part.text, signature: "c2ln" }, ...part.extra } };
    }),
  }),
  result: (toolUseId, text) => ({
    role: "user",
    content: [{ toolResult: { toolUseId, content: [{ text }] } }],
  }),
  read: (message) => turnsOfReply(message.role === "user" ? message : { output: { message } }),
  prompt: (source) => toConverse(source, { toolConfig }).messages,
  faults: (messages) => converseFaults({ messages, toolConfig }),
};

const openAI: Dialect = {
  reply: (parts, extra) => ({
    role: "assistant",
    ...extra,
    content:
      ofKind(parts, "text")
        .map(({ text }) => text)
        .join("") || null,
    ...(ofKind(parts, "unknown").length > 0 && { annotations: ofKind(parts, "unknown") }),
    ...(ofKind(parts, "reasoning").length > 0 && { reasoning_details: ofKind(parts, "reasoning") }),
    ...(callsIn(parts).length > 0 && {
      tool_calls: callsIn(parts).map((call) => ({
        ...asOpenAICall(call.id, "stock", call.input),
        ...call.extra,
      })),
    }),
  }),
  result: (id, content) => ({ role: "tool", tool_call_id: id, content }),
  read: turnsOfReply,
  prompt: toOpenAI,
  faults: openAIFaults,
};

const aiSdk: Dialect = {
  reply(parts, extra) {
    const content = parts.map((part) => {
      if (part.kind === "call")
        return {
          type: "tool-call",
          toolCallId: part.id,
          toolName: "stock",
          input: part.input,
          ...part.extra,
        };
      if (part.kind !== "unknown") return { type: part.kind, text: part.text, ...part.extra };
      return {
        type: "tool-call",
        toolCallId: "own",
        toolName: "search",
        input: { q: part.text },
        providerExecuted: true,
      };
    });
    return { role: "assistant", ...extra, content };
  },
  result: (toolCallId, value) => ({
    role: "tool",
    content: [{ type: "tool-result", toolCallId, toolName: "stock", output: { type: "text", value } }],
  }),
  read: (message) => fromModelMessages([message]),
  prompt: (source) =>
    toModelPrompt(source, { cache: false }).messages.map(({ role, content, ...rest }) => ({
      role,
      ...rest,
      content:
        role === "assistant" && typeof content === "string" ? [{ type: "text", text: content }] : content,
    })),
  faults: (messages) => [
    ...(messages.every((message) => modelMessageSchema.safeParse(message).success)
      ? []
      : ["fits the schema"]),
    ...openAIFaults(
      messages.flatMap(({ role, content }) => {
        if (role === "user") return said(role, content);
        if (role === "tool")
          return content.map((part: Message) => ({
            role,
            tool_call_id: part.toolCallId,
            content: part.output.value,
          }));
        const calls = content.filter((part: Message) => part.type === "tool-call" && !part.providerExecuted);
        return said(
          role,
          content,
          calls.map((call: Message) => asOpenAICall(call.toolCallId, call.toolName, call.input)),
        );
      }),
    ),
  ],
};

function asOpenAI(message: BaseMessage) {
  if (ToolMessage.isInstance(message))
    return { ...said("tool", message.content), tool_call_id: message.tool_call_id };
  if (!AIMessage.isInstance(message)) return said("user", message.content);
  const calls = (message.tool_calls ?? []).map(({ id, name, args }) => asOpenAICall(id!, name, args));
  return said("assistant", message.content, calls);
}

function copiesAgree(message: Message) {
  const copies = [message.content].flat().filter((part) => part.type === "tool_use");
  return copies.every((copy, at) => copy.id === message.tool_calls[at].id);
}

const langChain: Dialect = {
  reply(parts, extra) {
    const content = parts.map((part) => {
      if (part.kind === "call")
        return { type: "tool_use", id: part.id, name: "stock", input: part.input, ...part.extra };
      if (part.kind === "text") return { type: "text", text: part.text, ...part.extra };
      if (part.kind === "unknown") return { type: "server_tool_use", input: { q: part.text }, ...part.extra };
      return { type: "thinking", thinking: part.text, signature: "c2ln", ...part.extra };
    });
    const calls = callsIn(parts).map(({ id, input }) => ({
      type: "tool_call" as const,
      id,
      name: "stock",
      args: input,
    }));
    const isLoneText = content.length === 1 && Object.keys({ ...content[0], ...extra }).length === 2;
    return new AIMessage({
      content: isLoneText ? content[0]!.text! : content,
      tool_calls: calls,
      additional_kwargs: { ...extra },
    });
  },
  result: (id, content) => new ToolMessage({ tool_call_id: id, content }),
  read: turnsOfMessage,
  prompt: (source) => toLangChain(source).messages,
  faults: (messages) => [
    ...(messages.length > 0 ? openAIFaults(messages.map(asOpenAI)) : []),
    ...(messages.every(copiesAgree) ? [] : ["gives a call's copy its id"]),
  ],
};

const anthropic: Dialect = {
  reply: (parts) => ({
    role: "assistant",
    content: parts.map((part) => {
      if (part.kind === "call")
        return { type: "tool_use", id: part.id, name: "stock", input: part.input, ...part.extra };
      if (part.kind === "text") return { type: "text", text: part.text, ...part.extra };
      if (part.kind === "unknown") return { type: "novelty", note: part.text, ...part.extra };
      return { type: "thinking", thinking: part.text, signature: "c2ln", ...part.extra };
    }),
  }),
  result: (id, content) => ({ role: "user", content: [{ type: "tool_result", tool_use_id: id, content }] }),
  read: (message) => turnsOfReply({ ...message, type: "message" }),
  prompt: (source) => toAnthropic(source, { cache: false }).messages,
  faults: (messages) => anthropicFaults({ messages }),
};

/** Here the items that a model gave in a row are the `content` of one message. */
function itemDialect(idKey: string, resultType: string, read, itemsOf): Dialect {
  return {
    reply(parts) {
      // A model gives its reasoning first, and numbers the ids that depend on it.
      const thoughts = ofKind(parts, "reasoning");
      const serial = [...JSON.stringify(parts)].reduce(
        (sum, each) => (sum * 31 + each.codePointAt(0)!) % 1e9,
        0,
      );
      const content = [...thoughts, ...parts.filter(({ kind }) => kind !== "reasoning")].map((part, at) => {
        const fields = { ...(thoughts.length > 0 && { id: `id_${serial}_${at}` }), ...part.extra };
        if (part.kind === "call")
          return {
            type: "function_call",
            [idKey]: part.id,
            name: "stock",
            arguments: JSON.stringify(part.input),
            ...fields,
          };
        if (part.kind === "reasoning") return { type: "reasoning", encrypted_content: part.text, ...fields };
        const text =
          part.kind === "text" ? { text: part.text } : { text: "Cited.", annotations: [part.text] };
        return {
          type: "message",
          role: "assistant",
          phase: "final_answer",
          content: [{ type: "output_text", ...text }],
          ...fields,
        };
      });
      return { role: "assistant", content };
    },
    result: (id, output) => ({ content: [{ type: resultType, [idKey]: id, output }] }),
    read: ({ content }) => read(content),
    prompt(source) {
      const messages: Message[] = [];
      for (const item of itemsOf(source)) {
        const role = item.role ?? (item.type === resultType ? "tool" : "assistant");
        if (role === "assistant" && messages.at(-1)?.role === role) messages.at(-1).content.push(item);
        else messages.push({ role, content: [item] });
      }
      return messages;
    },
    faults: (messages) => responsesFaults(messages.flatMap(({ content }) => content)),
  };
}

const responses = itemDialect(
  "call_id",
  "function_call_output",
  turnsOfReply,
  (source) => toResponses(source).input,
);
const agents = itemDialect("callId", "function_call_result", turnsOfAgentItems, agentItemsOf);

export const DIALECTS: Record<string, Dialect> = {
  converse,
  openAI,
  aiSdk,
  langChain,
  anthropic,
  responses,
  agents,
};

/** The assistant's messages, as plain data. */
export function repliesIn(prompt: Message[]) {
  return prompt
    .filter((message) => (message.role ?? message.type) === "assistant" || message.type === "ai")
    .map((message) => {
      const { content, tool_calls, additional_kwargs } = message;
      return AIMessage.isInstance(message) ? { content, tool_calls, additional_kwargs } : message;
    });
}
