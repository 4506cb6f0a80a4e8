// Reads LangChain's messages.

import { AIMessage, type BaseMessage, ToolMessage } from "@langchain/core/messages";
import { isRecord } from "../json.js";
import {
  blockedIf,
  callOf,
  inputText,
  isSame,
  needsBlankField,
  noteDraft,
  partsOf,
  refuse,
  replyDraft,
  resultDraft,
  withNative,
  withoutBlankText,
} from "./drafts.js";
import type { Fields } from "./native-json.js";
import { isEmpty } from "./native.js";
import { spokenParts } from "./openai-reply.js";
import type { TurnDraft } from "./types.js";

const STOP_REASON = /^(finish|stop)_?reason$/i;
/** What providers say of a response, and not in it. Some put this among `additional_kwargs`. */
const ENVELOPE =
  /^(id|type|role|model|index|metrics|\$metadata|(finish|stop)_?(reason|sequence|message|details)|safetyRatings)$|usage|logprobs/i;

function withoutEnvelope(fields: object): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([key]) => !ENVELOPE.test(key)));
}

/** `additional_kwargs.tool_calls` is OpenAI's copy of the calls, and is kept only if it says more. */
function extrasOf(message: BaseMessage): Fields {
  const extras = withoutEnvelope(message.additional_kwargs);
  const saysMore = partsOf(extras.tool_calls).some(
    ({ id, type, index, function: called, ...more }) => !isEmpty(more),
  );
  return saysMore ? extras : { ...extras, tool_calls: undefined };
}

function replyTurn(message: AIMessage): TurnDraft {
  const { content, name, id, tool_calls: calls = [], invalid_tool_calls: invalid = [] } = message;
  const parts = partsOf(content);
  const draft = replyDraft(
    spokenParts({ ...message.additional_kwargs, content }),
    [...calls, ...invalid].map((call) => callOf(call.id, call.name, call.args)),
  );
  const given = { content, name, tool_calls: calls, additional_kwargs: extrasOf(message) };
  // A stream numbers its parts.
  const said = withoutBlankText(parts.map(({ index, ...part }) => part));
  const isPlain = isSame(
    { ...given, content: said, tool_calls: calls.map(({ type, ...call }) => call) },
    {
      content: withoutBlankText(partsOf(draft.content)),
      tool_calls: calls.map((call) => ({ id: call.id, name: call.name, args: call.args })),
    },
  );
  // LangChain reads the parts by the provider and version that the response names.
  const whole = { ...given, id, response_metadata: withoutEnvelope(message.response_metadata) };
  const isKept = !isPlain || needsBlankField(draft, given.additional_kwargs);
  return withNative(draft, "langchain", isKept ? whole : undefined);
}

function stopReasonsOf({ response_metadata, additional_kwargs }: AIMessage): unknown[] {
  // A stream from Bedrock has its reason one level down.
  const places = [response_metadata, additional_kwargs, ...Object.values(response_metadata)].filter(isRecord);
  return places
    .flatMap(Object.entries)
    .flatMap(([key, value]: [string, unknown]) => (STOP_REASON.test(key) ? [value] : []));
}

/** `more` is what this kind of message holds beside its content. */
function inputTurn(draft: TurnDraft, message: BaseMessage, more: Fields): TurnDraft {
  const given = { content: message.content, additional_kwargs: message.additional_kwargs, ...more };
  const isPlain = isSame({ ...given, content: partsOf(given.content) }, { content: partsOf(draft.content) });
  return withNative(draft, "langchain", isPlain ? undefined : given);
}

export function turnsOfMessage(message: BaseMessage): TurnDraft[] {
  if (AIMessage.isInstance(message)) return blockedIf(stopReasonsOf(message), [replyTurn(message)]);
  const content = inputText(message.content);
  if (ToolMessage.isInstance(message)) {
    const { tool_call_id: id, status, name, metadata } = message;
    const draft = resultDraft(callOf(id, name, "").id, content, status === "error", name);
    return [inputTurn(draft, message, { artifact: message.artifact as unknown, metadata })];
  }
  if (message.type === "human")
    return [inputTurn({ role: "USER", content }, message, { name: message.name })];
  if (message.type === "system") return [noteDraft(message.content)];
  return refuse("Only human, AI, tool and system messages can be stored.");
}
