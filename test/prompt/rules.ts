// What each provider demands of a request, from its reference, its error messages, public bug reports and open
// models' chat templates. It shares no code with the client. Each function lists the rules that a request breaks.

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

/** Of the markers of a request, in order. */
const markerRules = (markers: { ttl?: string }[]) => ({
  "has at most four cache markers": markers.length <= 4,
  "has no marker for an hour after a shorter one": markers.every(
    ({ ttl }, at) => ttl !== "1h" || markers.slice(0, at).every((each) => each.ttl === "1h"),
  ),
});

/** The files that tests send end in these. */
const isWholeFile = (data: Uint8Array | string) => {
  const bytes =
    typeof data === "string" ? Buffer.from(data.replace(/^data:.*,/, ""), "base64") : Buffer.from(data);
  return /IEND....$|%%EOF$|\xff\xd9$|\0;$|^RIFF|PK..$/s.test(bytes.toString("latin1"));
};

/** What depends on the model behind Converse. A request with no `modelId` must suit them all. */
function modelRules({ modelId = "", messages = [], system = [], toolConfig }: Partial<ConverseCommandInput>) {
  const [isClaude, isNova] = [modelId.includes("claude"), modelId.includes("nova")];
  const blocks = messages.flatMap(({ content }) => content ?? []);
  const results = messages.flatMap(resultsIn);
  const inResults = results.flatMap(({ content }) => content ?? []);
  const documents = [...blocks, ...inResults].flatMap(({ document }) => document ?? []);
  const images = [...blocks, ...inResults].flatMap(({ image }) => image ?? []);
  const marked = blocks.filter((_, at) => blocks[at + 1]?.cachePoint);
  const markers = [...(toolConfig?.tools ?? []), ...system, ...blocks].flatMap(
    ({ cachePoint }) => cachePoint ?? [],
  );
  return {
    ...markerRules(markers),
    "has markers only for a model with a cache": isClaude || isNova || markers.length === 0,
    "has no marker after a document": marked.every(({ document }) => !document),
    "has no marker after a result or an image on Nova":
      !isNova || marked.every((block) => !block.toolResult && !block.image),
    "has no marker for an hour on Nova": !isNova || markers.every(({ ttl }) => !ttl),
    "has a status only for Claude and Nova": isClaude || isNova || results.every(({ status }) => !status),
    "has a file in a result only for Claude and Nova":
      isClaude || isNova || inResults.every((block) => !block.image && !block.document),
    "has no document in a result on Nova": !isNova || inResults.every(({ document }) => !document),
    "has no citations in a result": inResults.every(({ document }) => !document?.citations?.enabled),
    "has no image for a model that reads only text":
      !/llama3-3|3-5-haiku|nova-micro|gpt-oss/.test(modelId) || images.length === 0,
    "has objects as JSON results": inResults.every((block) => !("json" in block) || isObject(block.json)),
    "has few enough files": documents.length <= 5 && images.length <= 20,
    "has valid names of documents":
      allDiffer(documents.map(({ name }) => name)) &&
      documents.every(({ name }) => /^([\w()[\]-]+ ?)+$/.test(name!)),
    "has whole files": [...documents, ...images].every(({ source }) => isWholeFile(source!.bytes!)),
    "has citations on all documents or none":
      new Set(documents.map(({ citations }) => citations?.enabled)).size <= 1,
  };
}

export function converseFaults(request: Partial<ConverseCommandInput>) {
  return [...orderFaults(request), ...broken(modelRules(request))];
}

function orderFaults({ messages = [], system = [], toolConfig }: Partial<ConverseCommandInput>) {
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
      [0, m.content?.filter(({ cachePoint }) => !cachePoint).length].includes(resultsIn(m).length),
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
  const parts = messages.flatMap(({ content }) => (Array.isArray(content) ? content : []));
  // Mistral's template leaves calls and results out of its count.
  const spoken = messages.filter(
    (m) => m.role === "user" || (m.role === "assistant" && callsIn(m).length === 0),
  );
  return broken({
    "alternates, from a user": spoken.every(({ role }, at) => role === (at % 2 ? "assistant" : "user")),
    "has no user's message straight after a result": messages.every(
      ({ role }, at) => role !== "user" || messages[at - 1]?.role !== "tool",
    ),
    "has one system message, first": messages.every(({ role }, at) => role !== "system" || at === 0),
    "has whole files": parts.every(
      (part) => part.type === "text" || isWholeFile(part.image_url?.url ?? part.file.file_data),
    ),
    "has a message": messages.length > 0,
    "has text or calls": messages.every(
      (m) =>
        [m.content].flat().some((part) => isText(part?.text ?? part)) ||
        (m.content === null && callsIn(m).length > 0),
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
    ...orderFaults({ messages: converse, system, toolConfig: { tools: [{ toolSpec: undefined }] } }),
    ...broken({
      "has a type on each block": blocks.every(({ type }) => isText(type)),
      ...markerRules(blocks.flatMap((block) => block.cache_control ?? [])),
      "has whole files": blocks.every(({ source }) => !source?.data || isWholeFile(source.data)),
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
    "names no container after its exchange": items.every(
      (item, at) =>
        !JSON.stringify(item).includes("container_id") ||
        at > items.findLastIndex(({ role }) => role === "user"),
    ),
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
