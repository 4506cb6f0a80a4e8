// Writes a request for OpenAI's Responses API, and reads its response.

import { isRecord } from "../json.js";
import { blockedIf, partsOf, textDraft } from "./drafts.js";
import { formatOf, isMessageItem, turnsOfItems } from "./items-reply.js";
import { itemsOf, type Spelling } from "./items.js";
import { dataUrlOf, type Fields } from "./native-json.js";
import { normalize } from "./normalize.js";
import { atLeastOne } from "./steps.js";
import { optionsOf, textsOf } from "./system.js";
import type { PromptOptions, PromptSource, TurnDraft } from "./types.js";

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

/** An item of a response's `output`, or the result of a call. A message is known by its role instead. */
export interface ResponsesReplyItem {
  readonly type:
    `${string}_call` | `${string}_output` | `mcp_${string}` | "reasoning" | "compaction" | "program";
  readonly id?: string | null;
  readonly call_id?: string | null;
  readonly output?: unknown;
}

const ITEM_TYPE = /_call$|_output$|^mcp_|^(reasoning|compaction|program|additional_tools)$/;

export function isResponsesItem(item: unknown): boolean {
  if (!isRecord(item)) return false;
  if (!isMessageItem(item)) return ITEM_TYPE.test(String(item.type));
  const hasOwnText = partsOf(item.content).some(({ type }) => type === "output_text");
  return hasOwnText || (item.type === "message" && "status" in item && !("stop_reason" in item));
}

const SPELLING: Spelling = {
  callIdKey: "call_id",
  said: (content) => ({ role: "assistant", content }),
  file: (file): ResponsesPart =>
    file.kind === "image"
      ? { type: "input_image", image_url: dataUrlOf(file), detail: "auto" }
      : { type: "input_file", file_data: dataUrlOf(file), filename: file.name },
  result: ({ id }, output) => ({ type: "function_call_output", call_id: id, output }),
};

export function toResponses(source: PromptSource, options?: PromptOptions): ResponsesRequest {
  const { instructions, steps } = normalize(source, {
    system: optionsOf(options).system,
    format: "responses",
  });
  const items = itemsOf(steps, SPELLING);
  const texts = textsOf(instructions);
  return {
    input: (items.length > 0 ? items : itemsOf(atLeastOne([]), SPELLING)) as ResponsesItem[],
    ...(texts.length > 0 && { instructions: texts.join("\n\n") }),
  };
}

export function turnsOfResponsesReply({
  output,
  status = "completed",
  incomplete_details: details,
}: Fields): TurnDraft[] {
  const items = partsOf(output);
  const read = turnsOfItems(items, formatOf(items), true);
  const turns = blockedIf([isRecord(details) && details.reason], read.length > 0 ? read : [textDraft("")]);
  // A reply that stopped at its token limit is final, as in the other formats. One that failed or is still running is not.
  if (status === "completed" || status === "incomplete") return turns;
  return turns.map((turn) => (turn === turns.at(-1) ? { ...turn, partial: true } : turn));
}
