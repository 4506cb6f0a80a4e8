// What a search may see and give of a turn.

import { sizeOf } from "../../client/sizes.js";
import type { TurnBody, TurnItem } from "../../model/items.js";
import { isRecallResult, RECALL_TOOL_NAME } from "../../model/recall.js";
import { asSaid } from "../shared/said.js";
import { excerptOf } from "./excerpt.js";
import { filesWithin, tokensOfLabels } from "./files.js";
import type { Query } from "./query.js";

/** A tool's text is mostly JSON, whose escapes hide words: Python writes 渋 as \u6e0b. */
function unescaped(json: string): string {
  return json.replace(/\\(?:u[\da-fA-F]{4}|[nrt\\])/g, (escape) => JSON.parse(`"${escape}"`) as string);
}

export function textIn({ role, content = "", tool_calls = [] }: TurnBody & Pick<TurnItem, "role">): string {
  const calls = tool_calls.map((call) => `${call.name} ${unescaped(call.arguments)}`);
  return [role === "TOOL" ? unescaped(content) : content, ...calls].join("\n").trim();
}

/**
 * The turn with only its content, tool calls and the records of its files, in at most `maxTokens`. Needs it unpacked.
 * Earlier searches are left out: their results may quote a turn that has since been redacted.
 */
export function quoteOf(stored: TurnItem, query: Query, maxTokens: number): TurnItem | undefined {
  const turn = asSaid(stored);
  if (!turn || isRecallResult(turn)) return undefined;
  const calls = turn.tool_calls?.filter(({ name }) => name !== RECALL_TOOL_NAME);
  const whole = { content: turn.content, tool_calls: calls?.length ? calls : undefined };
  const text = textIn({ ...whole, role: turn.role });
  const files = filesWithin(turn.attachments ?? [], query, maxTokens / 2);
  if (text === "" && files.length === 0) return undefined;

  const fileTokens = tokensOfLabels(files);
  const room = maxTokens - fileTokens;
  const body =
    sizeOf(whole).tokens <= room ? whole : { content: excerptOf(text, query, room), tool_calls: undefined };
  const { bytes, tokens } = sizeOf(body);
  return {
    ...turn,
    ...body,
    attachments: files.length > 0 ? files : undefined,
    bytes,
    tokens: tokens + fileTokens,
    metadata: undefined,
    annotations: undefined,
    native: undefined,
  };
}
