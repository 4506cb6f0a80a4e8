// Reads the items of OpenAI's Agents SDK: those of the Responses API, and the messages that a run is given.

import { noteOf, textIn, turnOf } from "../../read/drafts.js";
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
