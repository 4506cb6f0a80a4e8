// Reads Anthropic's messages.

import {
  blockedIf,
  callOf,
  inputText,
  isSame,
  partsOf,
  paused,
  replyDraft,
  requireString,
  resultDraft,
  withNative,
  withoutBlankText,
} from "./drafts.js";
import type { Fields } from "./native-json.js";
import type { TurnDraft } from "./types.js";

const OWN_BLOCK = /^redacted_thinking$|tool_use$|_tool_result$/;

/** A whole response says what it is. A bare message is known by a block that no other API has. */
export function isAnthropic(message: Fields): boolean {
  const isOwn = ({ type, thinking, citations }: Fields): boolean =>
    OWN_BLOCK.test(String(type)) || typeof thinking === "string" || citations !== undefined;
  if (message.type === "message" || "stop_reason" in message) return true;
  return !message.tool_calls && partsOf(message.content).some(isOwn);
}

/** The calls that the caller must answer. The provider's own have other types. */
export function isToolUse({ type }: Fields): boolean {
  return type === "tool_use";
}

/** A cache marker is for one request. Kept, they would add up past the API's limit. */
function unmarked({ cache_control, ...block }: Fields): Fields {
  return Array.isArray(block.content) ? { ...block, content: partsOf(block.content).map(unmarked) } : block;
}

/** Of a response, the API takes back only the role and the content. */
export function turnsOfAnthropicReply({ content, stop_reason: stopReason }: Fields): TurnDraft[] {
  const blocks = partsOf(content).map(unmarked);
  const uses = blocks.filter(isToolUse);
  const draft = replyDraft(
    blocks,
    uses.map(({ id, name, input }) => callOf(id, name, input)),
  );
  const given = { role: "assistant", content: withoutBlankText(blocks) };
  if (stopReason === "pause_turn") return [paused(draft, "anthropic", given)];
  const plain = withoutBlankText([
    ...partsOf(draft.content),
    ...uses.map(({ type, id, name, input }) => ({ type, id, name, input })),
  ]);
  const isPlain = isSame(given, { role: "assistant", content: plain });
  return blockedIf([stopReason], [withNative(draft, "anthropic", isPlain ? undefined : given)]);
}

export function turnOfAnthropicResult(given: Fields): TurnDraft {
  const block = unmarked(given);
  const { type, tool_use_id: id, content, is_error: isError, ...more } = block;
  const draft = resultDraft(requireString("tool_use_id", id), inputText(content), isError === true);
  const isPlain = isSame(
    { ...more, content: partsOf(content) },
    { content: partsOf(content && draft.content) },
  );
  return withNative(draft, "anthropic", isPlain ? undefined : block);
}
