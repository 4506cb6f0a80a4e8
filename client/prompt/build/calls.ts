// Puts tool calls and their results in a form that every model's API takes.

import type { ToolCall } from "../../../model/api.js";
import { type JsonObject, parseObject } from "../../json.js";
import { isBlank, wellFormed } from "../wording.js";

/** OpenAI's limit. Bedrock's is 64. */
const MAX_ID_LENGTH = 40;
const MAX_NAME_LENGTH = 64;

type Named = Pick<ToolCall, "id" | "name">;

export interface CallRequest extends Named {
  /** As the model gave it. */
  readonly givenId: string;
  readonly input: JsonObject;
  /** `input` as JSON, spelled as the model spelled it. */
  readonly arguments: string;
}

function identifier(text: string, maxLength: number): string {
  return text.replace(/[^\w-]/g, "_").slice(0, maxLength) || "_";
}

export function suitsEveryModel(calls: readonly Named[]): boolean {
  const areValid = calls.every(
    ({ id, name }) => id === identifier(id, MAX_ID_LENGTH) && name === identifier(name, MAX_NAME_LENGTH),
  );
  return areValid && new Set(calls.map(({ id }) => id)).size === calls.length;
}

/** Arguments that are not a JSON object, such as those of a reply that was cut off, go inside one. */
function inputOf(call: ToolCall): Pick<CallRequest, "input" | "arguments"> {
  const text = wellFormed(call.arguments);
  const parsed = parseObject(text);
  if (parsed) return { input: parsed, arguments: text };
  const input: JsonObject = isBlank(text) ? {} : { arguments: text };
  return { input, arguments: JSON.stringify(input) };
}

/** Gives each call a valid, unique id. That depends only on earlier calls, so it is the same in every later prompt. */
export class CallNames {
  readonly #repaired = new Set<string>();
  readonly #unchanged: Set<string>;

  /** `reserved` are the ids that must stay as they are, for results that the caller has yet to add. */
  constructor(reserved: readonly string[]) {
    this.#unchanged = new Set(reserved);
  }

  /** `isOwn` keeps the id and name that the model gave, as its open answer needs, unless an earlier call has been given that id. */
  request(call: ToolCall, given: Named, isOwn: boolean): CallRequest {
    const request = { givenId: given.id, ...inputOf(call) };
    if (isOwn && !this.#repaired.has(given.id)) {
      this.#unchanged.add(given.id);
      return { ...request, id: given.id, name: given.name };
    }
    let id = identifier(call.id, MAX_ID_LENGTH);
    for (let suffix = this.#repaired.size + 1; this.#repaired.has(id) || this.#unchanged.has(id); suffix += 1)
      id = `${identifier(call.id, MAX_ID_LENGTH - `_${suffix}`.length)}_${suffix}`;
    this.#repaired.add(id);
    return { ...request, id, name: identifier(call.name, MAX_NAME_LENGTH) };
  }
}
