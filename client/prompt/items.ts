// Writes the items of OpenAI's Responses API, or those of its Agents SDK.

import { isRecord, parseObject } from "../json.js";
import { partsOf } from "./drafts.js";
import { isCallItem, isMessageItem } from "./items-reply.js";
import type { Fields } from "./native-json.js";
import { isReasoningPart } from "./native.js";
import type { AssistantStep, PromptStep } from "./steps.js";
import { type Call, resultText } from "./tool-calls.js";
import type { PromptFile } from "./types.js";

/** How a format writes what a turn's portable view holds. */
export interface Spelling {
  readonly callIdKey: "call_id" | "callId";
  said(text: string): Fields;
  file(file: PromptFile): Fields;
  result(call: Call, output: string | Fields[]): Fields;
}

function contentOf(text: string, files: readonly PromptFile[] = [], spelling: Spelling): string | Fields[] {
  return files.length > 0
    ? [{ type: "input_text", text }, ...files.map((file) => spelling.file(file))]
    : text;
}

/** Calls whose result is text, and that need no item id. Others, such as a computer's, go back whole or as functions. */
function isSimple({ type }: Fields): boolean {
  return type === "function_call" || type === "custom_tool_call";
}

function withoutId({ id, ...item }: Fields): Fields {
  return isRecord(item.providerData) ? { ...item, providerData: withoutId(item.providerData) } : item;
}

/** The step's items as they came, as far as they can go back. The API takes an item's id only with its reasoning. */
function ownItems({ message, calls, isOpen, lacksReasoning }: AssistantStep): Fields[] {
  const items = partsOf(message?.content);
  const given = items.filter(isCallItem);
  const keepsIds = isOpen && !lacksReasoning;
  const canGoBack = ({ result }: Call, at: number): boolean =>
    isSimple(given[at] ?? {}) || Boolean(keepsIds && (!result || result.message));
  if (given.length !== calls.length || !calls.every(canGoBack)) return [];
  if (keepsIds) return items;
  return items.flatMap((item) => {
    if (isMessageItem(item) || isCallItem(item)) return [withoutId(item)];
    return item.approval_request_id || (lacksReasoning && item.id) ? [] : [item];
  });
}

function callItem(call: Call, item: Fields, { callIdKey }: Spelling): Fields {
  if (item.type !== "function_call") return callIdKey in item ? { ...item, [callIdKey]: call.id } : item;
  const isValid = typeof item.arguments === "string" && parseObject(item.arguments);
  return {
    ...item,
    [callIdKey]: call.id,
    name: call.name,
    arguments: isValid ? item.arguments : call.arguments,
  };
}

function resultItems(call: Call, asked: Fields, spelling: Spelling): Fields[] {
  if (!call.result) return [];
  const { callIdKey } = spelling;
  const { message } = call.result;
  const plain = spelling.result(call, contentOf(resultText(call.result), call.result.files, spelling));
  const type = asked.type === "custom_tool_call" ? "custom_tool_call_output" : plain.type;
  if (!message || (isSimple(asked) && message.type !== type)) return [{ ...plain, type }];
  return [callIdKey in message ? { ...message, [callIdKey]: call.id } : message];
}

/** The API refuses reasoning unless the item that the model gave next comes after it. */
function withoutLoneReasoning(items: Fields[], { isPaused }: AssistantStep, next: Fields = {}): Fields[] {
  // Items that were saved one by one are a turn each, so the next item can be another step's.
  if (isPaused && next.id && !isReasoningPart(next)) return items;
  return items.slice(0, items.findLastIndex((item) => !isReasoningPart(item)) + 1);
}

/** `next` is the first item of the step after. */
function replyItems(step: AssistantStep, next: Fields | undefined, spelling: Spelling): Fields[] {
  const own = withoutLoneReasoning(ownItems(step), step, next);
  const text = step.text === undefined ? [] : [spelling.said(step.text)];
  const items = own.length > 0 ? own : [...text, ...step.calls.map(() => ({ type: "function_call" }))];
  const asked = items.filter((item) => item.type === "function_call" || isCallItem(item));
  return [
    ...items.map((item) => {
      const call = step.calls[asked.indexOf(item)];
      return call ? callItem(call, item, spelling) : item;
    }),
    ...step.calls.flatMap((call, at) => resultItems(call, asked[at] ?? {}, spelling)),
  ];
}

export function itemsOf(steps: readonly PromptStep[], spelling: Spelling): Fields[] {
  const newestFirst: Fields[][] = [];
  for (const step of steps.toReversed()) {
    if (step.role === "user")
      newestFirst.push([
        { content: contentOf(step.text, step.files, spelling), ...step.message, role: "user" },
      ]);
    else newestFirst.push(replyItems(step, newestFirst.at(-1)?.[0], spelling));
  }
  return newestFirst.reverse().flat();
}
