// Reads the items of OpenAI's Agents SDK: those of the Responses API, and the messages that a run is given.

import { fieldsIn, partsOf } from "../../parts.js";
import { noteOf, textIn, turnOf } from "../../read/drafts.js";
import { type ModelCall, usageOf } from "../../read/usage.js";
import type { Fields, TurnDraft } from "../../types.js";
import { responsesReader, turnsOfItems } from "../responses/read.js";

const format = "openai-agents";

export function isInputItem({ role }: Fields): boolean {
  return role === "user" || role === "system";
}

function inputTurn({ type, id, ...message }: Fields): TurnDraft {
  const { role, content, ...extra } = message;
  const parts = responsesReader.partsIn(message);
  if (role === "system") return noteOf(parts);
  return turnOf({ role: "USER", content: textIn(parts) }, { format, message, parts, extra });
}

/** Of `items`, only the first may be an input item. */
export function turnsOfAgentItems(items: readonly Fields[]): TurnDraft[] {
  const answer = items.filter((item) => !isInputItem(item));
  return [...items.filter(isInputItem).map(inputTurn), ...turnsOfItems(answer, format)];
}

/** One of a run's `rawResponses`. A streamed one does not name its model. */
export function modelCallOf(response: object, model?: unknown): ModelCall {
  const { output: items, usage, providerData } = response as Fields;
  const { inputTokens: input, outputTokens: output, inputTokensDetails } = fieldsIn(usage);
  const { cached_tokens: cacheRead, cache_write_tokens: cacheWrite } = fieldsIn(
    [inputTokensDetails].flat()[0],
  );
  return {
    callIds: partsOf(items).map(({ callId }) => callId),
    usage: usageOf({ model: fieldsIn(providerData).model ?? model, input, output, cacheRead, cacheWrite }),
  };
}
