// Writes the items of OpenAI's Responses API. Its Agents SDK has the same, in another spelling.

import { joined, markedParts, optionsOf } from "../../build/instructions.js";
import { promptOf } from "../../build/prompt.js";
import {
  type AssistantStep,
  atLeastOne,
  type Call,
  replyAs,
  resultText,
  type Step,
} from "../../build/steps.js";
import type { PromptFile } from "../../files/ready.js";
import type { Part } from "../../parts.js";
import type { Fields, PromptOptions, PromptSource } from "../../types.js";
import { argumentsOf, textOrParts } from "../openai/write.js";

export type ResponsesPart =
  | { type: "input_text"; text: string }
  | { type: "input_image"; image_url: string; detail: "auto" }
  | { type: "input_file"; file_data: string; filename: string };

/** An item that came from the model, such as its reasoning, goes back too, whatever its kind. */
export type ResponsesItem =
  | { role: "user"; content: string | ResponsesPart[] }
  | { role: "assistant"; content: string }
  | { type: "function_call"; call_id: string; name: string; arguments: string }
  | { type: "function_call_output"; call_id: string; output: string | ResponsesPart[] };

/** Spread it into `responses.create` or `responses.stream`. */
export interface ResponsesRequest {
  input: ResponsesItem[];
  instructions?: string;
}

export interface Spelling {
  readonly callIdKey: "call_id" | "callId";
  readonly said: (text: string) => Fields;
  readonly file: (file: PromptFile) => Fields;
  readonly result: (call: Call, output: string | Fields[]) => Fields;
}

/** These calls can go back in any prompt. Another, such as a computer's, becomes a function call once its exchange is over. */
function isSimple({ type }: Fields): boolean {
  return type === "function_call" || type === "custom_tool_call";
}

/** The step's own parts, as far as they can go back. `next` is the first item of the step after. */
function ownParts({ own, calls, isWhole, stop }: AssistantStep, next: Fields = {}): readonly Part[] {
  const parts = own?.parts ?? [];
  const asked = parts.filter(({ kind }) => kind === "call");
  const canGoBack = ({ result }: Call, at: number): boolean =>
    isSimple(asked[at]?.raw ?? {}) || Boolean(isWhole && (!result || result.own));
  if (!calls.every(canGoBack)) return [];
  // The API refuses reasoning without the item that came next. If items were saved one by one, that is another step's.
  if (stop === "paused" && next.id && next.type !== "reasoning") return parts;
  return parts.slice(0, parts.findLastIndex(({ kind }) => kind !== "reasoning") + 1);
}

function callItem(call: Call, { type = "function_call", ...raw }: Fields, { callIdKey }: Spelling): Fields {
  if (type !== "function_call") return { type, ...raw, ...(callIdKey in raw && { [callIdKey]: call.id }) };
  return { type, ...raw, [callIdKey]: call.id, name: call.name, arguments: argumentsOf(call, raw.arguments) };
}

function resultItems(call: Call, asked: Fields, spelling: Spelling): Fields[] {
  const { result } = call;
  if (!result) return [];
  const { callIdKey } = spelling;
  const message = result.own?.message;
  const plain = spelling.result(
    call,
    textOrParts({ ...result, text: resultText(result) }, spelling.file, "input_text"),
  );
  const type = asked.type === "custom_tool_call" ? "custom_tool_call_output" : plain.type;
  if (!message || (isSimple(asked) && message.type !== type)) return [{ ...plain, type }];
  return [callIdKey in message ? { ...message, [callIdKey]: call.id } : message];
}

function replyItems(step: AssistantStep, next: Fields | undefined, spelling: Spelling): Fields[] {
  const results: Fields[] = [];
  const own = { message: {}, parts: ownParts(step, next) };
  const items = replyAs({ ...step, own }, spelling.said, (call, raw) => {
    const item = callItem(call, raw, spelling);
    results.push(...resultItems(call, item, spelling));
    return item;
  });
  return [...items, ...results];
}

export function itemsOf(steps: readonly Step[], spelling: Spelling): Fields[] {
  const newestFirst: Fields[][] = [];
  for (const step of steps.toReversed()) {
    newestFirst.push(
      step.role === "user"
        ? [{ content: textOrParts(step, spelling.file, "input_text"), ...step.own?.message, role: "user" }]
        : replyItems(step, newestFirst.at(-1)?.[0], spelling),
    );
  }
  return newestFirst.reverse().flat();
}

const SPELLING: Spelling = {
  callIdKey: "call_id",
  said: (content) => ({ role: "assistant", content }),
  file: (file) =>
    file.kind === "image"
      ? { type: "input_image", image_url: file.data("dataUrl"), detail: "auto" }
      : { type: "input_file", file_data: file.data("dataUrl"), filename: file.name },
  result: ({ id }, output) => ({ type: "function_call_output", call_id: id, output }),
};

export function toResponses(source: PromptSource, options?: PromptOptions): ResponsesRequest {
  const { instructions, steps } = promptOf(source, { ...optionsOf(options), format: "responses" });
  const items = itemsOf(atLeastOne(steps), SPELLING);
  const [content, text] = [markedParts(instructions, "input_text"), joined(instructions)];
  if (content) return { input: [{ role: "system", content }, ...items] as ResponsesItem[] };
  return { input: items as ResponsesItem[], ...(text !== "" && { instructions: text }) };
}
