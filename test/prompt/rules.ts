// What Bedrock and OpenAI demand of a request, from their references and error messages. It shares no
// code with the client. Each function lists the rules that a request breaks.

import type { ConverseCommandInput, Message } from "@aws-sdk/client-bedrock-runtime";
import type { ChatCompletionMessageParam } from "openai/resources/chat/completions";

const IDENTIFIER = /^[a-zA-Z0-9_-]{1,64}$/;

const isText = (text: unknown) => typeof text === "string" && text.trim() !== "" && text.isWellFormed();
const isObject = (value: unknown) => Object.prototype.toString.call(value) === "[object Object]";
const allDiffer = (ids: unknown[]) => new Set(ids).size === ids.length;
const sameIds = (left: unknown[], right: unknown[]) => left.toSorted().join() === right.toSorted().join();
const broken = (rules: Record<string, boolean>) => Object.keys(rules).filter((rule) => !rules[rule]);

const usesIn = (message?: Message) => (message?.content ?? []).flatMap((block) => block.toolUse ?? []);
const resultsIn = (message?: Message) => (message?.content ?? []).flatMap((block) => block.toolResult ?? []);
const idsOf = (blocks: { toolUseId?: string }[]) => blocks.map(({ toolUseId }) => toolUseId);

export function converseFaults({ messages = [], system = [], toolConfig }: Partial<ConverseCommandInput>) {
  const blocks = messages.flatMap(({ content }) => content ?? []);
  const uses = messages.flatMap(usesIn);
  const results = messages.flatMap(resultsIn);
  const texts = [...system, ...blocks, ...results.flatMap(({ content }) => content ?? [])];
  return broken({
    "starts and ends with the user": messages[0]?.role === "user" && messages.at(-1)?.role === "user",
    alternates: messages.every(({ role }, at) => role !== messages[at - 1]?.role),
    "has no empty content": [...messages, ...results].every(({ content }) => Boolean(content?.length)),
    "has no blank text": texts.every((block) => !("text" in block) || isText(block.text)),
    "has valid ids and names": uses.every((use) =>
      [use.toolUseId, use.name].every((id) => IDENTIFIER.test(id ?? "")),
    ),
    "has unique ids": allDiffer(idsOf(uses)),
    "has objects as inputs": uses.every(({ input }) => isObject(input)),
    "answers each call in the next message": [...messages, undefined].every((message, at) =>
      sameIds(idsOf(usesIn(messages[at - 1])), idsOf(resultsIn(message))),
    ),
    "leaves calls to the assistant": messages.every((m) => m.role === "assistant" || usesIn(m).length === 0),
    "keeps results apart from text": messages.every((m) =>
      [0, m.content?.length].includes(resultsIn(m).length),
    ),
    "has tools when it has tool blocks": toolConfig ? Boolean(toolConfig.tools?.length) : uses.length === 0,
  });
}

const callsIn = (message: ChatCompletionMessageParam) =>
  (message.role === "assistant" ? (message.tool_calls ?? []) : []).filter((call) => call.type === "function");

function answersEachCall(messages: ChatCompletionMessageParam[]) {
  let waiting = new Set<string>();
  for (const message of messages) {
    if (message.role === "tool" ? !waiting.delete(message.tool_call_id) : waiting.size > 0) return false;
    if (message.role !== "tool") waiting = new Set(callsIn(message).map(({ id }) => id));
  }
  return waiting.size === 0;
}

export function openAIFaults(messages: ChatCompletionMessageParam[]) {
  const calls = messages.flatMap(callsIn);
  return broken({
    "has a message": messages.length > 0,
    "has text or calls": messages.every(
      (m) => isText(m.content) || (m.content === null && callsIn(m).length > 0),
    ),
    "has no empty list of calls": messages.every((m) => !("tool_calls" in m) || callsIn(m).length > 0),
    "has valid ids and names": calls.every(
      (call) => call.id !== "" && call.id.length <= 40 && IDENTIFIER.test(call.function.name),
    ),
    "has unique ids": allDiffer(calls.map(({ id }) => id)),
    "has objects as arguments": calls.every((call) => isObject(JSON.parse(call.function.arguments))),
    "answers each call at once": answersEachCall(messages),
  });
}

export function anthropicFaults({ messages, system = [] }) {
  const ofType = (message, type) => (message?.content ?? []).filter((block) => block.type === type);
  const blocks = [...system, ...messages.flatMap(({ content }) => content)];
  const asConverse = (block) => {
    if (block.type === "tool_use")
      return { toolUse: { toolUseId: block.id, name: block.name, input: block.input } };
    if (block.type !== "tool_result") return block.type === "text" ? { text: block.text } : {};
    const content = [block.content].flat().map((part) => (typeof part === "string" ? { text: part } : part));
    return { toolResult: { toolUseId: block.tool_use_id, content } };
  };
  const converse = messages.map(({ role, content }) => ({ role, content: content.map(asConverse) }));
  const ownIds = (type, key) =>
    messages.flatMap((message) => ofType(message, type)).map((block) => block[key]);
  return [
    // The two APIs have the same rules of order.
    ...converseFaults({ messages: converse, system, toolConfig: { tools: [{ toolSpec: undefined }] } }),
    ...broken({
      "has a type on each block": blocks.every(({ type }) => isText(type)),
      "has at most four cache markers": blocks.filter((block) => block.cache_control).length <= 4,
      "pairs the server's calls": sameIds(
        ownIds("server_tool_use", "id"),
        ownIds("web_search_tool_result", "tool_use_id"),
      ),
    }),
  ];
}

/** The mock model numbers an item's id as the reasoning that it came with: `rs_1`, then `fc_1_0` or `msg_1_0`. */
export function responsesFaults(items) {
  const idsOfType = (type) =>
    items.filter((item) => type.test(item.type)).map((item) => item.call_id ?? item.callId);
  const callIds = idsOfType(/^function_call$/);
  const reasoningOf = (item) => /^[a-z]+_(\d+)/.exec(item?.id ?? "")?.[1];
  const thoughts = items.filter(({ type }) => type === "reasoning");
  return broken({
    "has an item": items.length > 0,
    "has no blank message": items.every(({ content }) => typeof content !== "string" || isText(content)),
    "has valid ids": callIds.every((id) => isText(id) && id.length <= 64) && allDiffer(callIds),
    "answers each call": sameIds(callIds, idsOfType(/^function_call_/)),
    "has the item that follows its reasoning": thoughts.every(
      (item) => reasoningOf(items[items.indexOf(item) + 1]) === reasoningOf(item),
    ),
    "has the reasoning of each id": items.every(
      (item) => !reasoningOf(item) || thoughts.some((thought) => reasoningOf(thought) === reasoningOf(item)),
    ),
  });
}
