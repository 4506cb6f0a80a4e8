// The pieces from which every format's messages are turned into turns.

import type { TurnDraft } from "./types.js";

/** Names a field or a kind of content, never the content itself. */
export function refuse(cause: string): never {
  throw new TypeError(cause);
}

export function refuseContent(kind: unknown): never {
  const named = typeof kind === "string" && /^[\w-]{1,32}$/.test(kind) ? `"${kind}"` : "unknown";
  return refuse(`Content of ${named} type cannot be stored. Pass only text, tool calls and tool results.`);
}

export function requireString(field: string, value: unknown): string {
  return typeof value === "string" ? value : refuse(`${field} must be a string.`);
}

export function textDraft(content: string): TurnDraft {
  return { role: "ASSISTANT", content };
}

export function callDraft(id: string, name: string, input: unknown): TurnDraft {
  const json = typeof input === "string" ? input : JSON.stringify(input ?? {});
  return { role: "ASSISTANT", toolCalls: [{ id, name, arguments: json }] };
}

export function resultDraft(
  toolCallId: string,
  content: string,
  isError = false,
  author?: string,
): TurnDraft {
  return { role: "TOOL", toolCallId, content, ...(isError && { isError }), ...(author && { author }) };
}

function joined(first: TurnDraft, second: TurnDraft): TurnDraft {
  const texts = [first, second].flatMap(({ content }) => content ?? []);
  const toolCalls = [first, second].flatMap((part) => part.toolCalls ?? []);
  return {
    role: first.role,
    ...(texts.length > 0 && { content: texts.join("") }),
    ...(toolCalls.length > 0 && { toolCalls }),
  };
}

/** One message's text and calls make one turn, and each result another. An empty reply is a turn too. */
export function turnsOfParts(parts: TurnDraft[]): TurnDraft[] {
  const turns: TurnDraft[] = [];
  for (const part of parts) {
    const last = turns.at(-1);
    if (last?.role === "ASSISTANT" && part.role === "ASSISTANT") turns.splice(-1, 1, joined(last, part));
    else turns.push(part);
  }
  return turns.length > 0 ? turns : [textDraft("")];
}
