// Reads and writes the items of OpenAI's Agents SDK.

import { isFinal } from "../../model/final-reply.js";
import { asOneSave, inputText, isSame, noteDraft, partsOf, withNative } from "./drafts.js";
import { turnsOfItems } from "./items-reply.js";
import { itemsOf, type Spelling } from "./items.js";
import { dataUrlOf, type Fields } from "./native-json.js";
import { normalize } from "./normalize.js";
import { windowOf } from "./shown.js";
import { textsOf } from "./system.js";
import type { PromptSource, PromptTurn, TurnDraft } from "./types.js";

const format = "openai-agents";

const SPELLING: Spelling = {
  callIdKey: "callId",
  said: (text) => ({
    type: "message",
    role: "assistant",
    status: "completed",
    content: [{ type: "output_text", text }],
  }),
  file: (file) =>
    file.kind === "image"
      ? { type: "input_image", image: dataUrlOf(file) }
      : { type: "input_file", file: dataUrlOf(file), filename: file.name },
  result: ({ id, name }, output) => ({
    type: "function_call_result",
    name,
    callId: id,
    status: "completed",
    output: typeof output === "string" ? { type: "text", text: output } : output,
  }),
};

export function isInputItem({ role }: Fields): boolean {
  return role === "user" || role === "system";
}

function inputTurn({ type, id, ...item }: Fields): TurnDraft {
  if (item.role === "system") return noteDraft(item.content);
  const content = inputText(item.content);
  const parts = partsOf(item.content).map(({ type: kind, ...part }) => part);
  const isPlain = isSame({ ...item, content: parts }, { role: "user", content: [{ text: content }] });
  return withNative({ role: "USER", content }, format, isPlain ? undefined : item);
}

/** Of `items`, only the first may be an input item. */
export function turnsOfAgentItems(items: readonly Fields[]): TurnDraft[] {
  const answer = turnsOfItems(
    items.filter((item) => !isInputItem(item)),
    format,
  );
  return [...items.filter(isInputItem).map(inputTurn), ...asOneSave(answer)];
}

/** The history to which the runner will add a new message, or the results of the calls that end it. To an exchange's context it adds nothing. */
export function agentItemsOf(source: PromptSource): Fields[] {
  // With a message after it, a finished answer is shown as an earlier exchange's: without its reasoning.
  const next: PromptTurn[] = isFinal(windowOf(source).at(-1)) ? [{ role: "USER" }] : [];
  const { instructions, steps } = normalize(
    { ...source, turns: [...source.turns, ...next] },
    { format, leaveCallsOpen: source.messageId === undefined },
  );
  const items = [
    ...textsOf(instructions).map((content) => ({ role: "system", content })),
    ...itemsOf(steps.slice(0, steps.length - next.length), SPELLING),
  ];
  return items.map((item) => ({ type: "message", ...item }));
}

/** The items that the source's last turn gives, without any stand-in that a prompt would add. */
export function lastAgentItemsOf(source: PromptSource): Fields[] {
  const turn = windowOf(source).at(-1);
  if (turn?.role === "ASSISTANT")
    return agentItemsOf({ turns: [{ ...turn, partial: false, opening: undefined }] });
  const items = agentItemsOf(source);
  const result =
    turn?.toolCallId &&
    items.findLast(({ callId, output }) => callId === turn.toolCallId && output !== undefined);
  return result ? [result] : items.slice(-1);
}
