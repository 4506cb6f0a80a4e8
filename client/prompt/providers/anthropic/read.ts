// Reads Anthropic's messages.

import { callOf, fieldsIn, filePart, type Part, partsOf, type Reader, textPart } from "../../parts.js";
import { blockedIf, paused, replyDraft, requireString, resultDraft, turnOf } from "../../read/drafts.js";
import { usageOf, type UsageRead } from "../../read/usage.js";
import type { Fields, TurnDraft } from "../../types.js";

const format = "anthropic";

export function anthropicPart(raw: Fields): Part {
  const { type, ...fields } = raw;
  switch (type) {
    case "text": {
      const { text, ...extra } = fields;
      return textPart(raw, text, extra, extra.citations);
    }
    case "tool_use": {
      const { id, name, input, ...extra } = fields;
      return { kind: "call", call: callOf(id, name, input), raw, extra };
    }
    case "thinking":
    case "redacted_thinking":
      return { kind: "reasoning", raw };
    case "image":
    case "document": {
      const source = fieldsIn(raw.source);
      // A document that is given as text stays in its message, to be masked.
      if (source.type === "text" || source.type === "content") return { kind: "other", raw };
      return filePart(raw, type, ["source.data", "source.url"], {
        mediaType: source.media_type,
        name: raw.title,
      });
    }
    default: {
      const isHosted = ["_tool_use", "_tool_result", "_upload"].some((end) => String(type).endsWith(end));
      return { kind: isHosted ? "hosted" : "other", raw };
    }
  }
}

export const anthropicReader: Reader = {
  partsIn: ({ content }) => partsOf(content).map(anthropicPart),
  // A call that the provider's own code made names that code's run.
  kindOfField: (key, _, { caller }) => (key === "caller" && fieldsIn(caller).tool_id ? "hosted" : undefined),
};

/** A whole response says what it is. A bare message is known by a block that no other API has. */
export function isAnthropic(message: Fields): boolean {
  if (message.type === "message" || "stop_reason" in message) return true;
  const isOwn = ({ kind, raw }: Part): boolean =>
    kind === "reasoning"
      ? !Array.isArray(raw.thinking)
      : kind === "call" || kind === "hosted" || "citations" in raw;
  return !message.tool_calls && anthropicReader.partsIn(message).some(isOwn);
}

/**
 * A cache marker is for one request: kept, they would add up past the API's limit. `parsed_output` is the
 * Python SDK's own copy of the text, and no field of the API.
 */
function unmarked({ cache_control, parsed_output, ...block }: Fields): Fields {
  return Array.isArray(block.content) ? { ...block, content: partsOf(block.content).map(unmarked) } : block;
}

/** Of a response, the API takes back only the role and the content. */
export function turnsOfAnthropicReply({ content, stop_reason: stopReason }: Fields): TurnDraft[] {
  const message = { role: "assistant", content: partsOf(content).map(unmarked) };
  const parts = anthropicReader.partsIn(message);
  const turn = turnOf(replyDraft(parts), { format, message, parts });
  return stopReason === "pause_turn" ? [paused(turn, format)] : blockedIf([stopReason], [turn]);
}

export function turnOfAnthropicResult(block: Fields): TurnDraft {
  const message = unmarked(block);
  const { type, tool_use_id: id, content, is_error: isError, ...extra } = message;
  const parts = anthropicReader.partsIn(message);
  const draft = resultDraft(requireString("tool_use_id", id), parts, isError === true);
  return turnOf(draft, { format, message, parts, extra });
}

export function anthropicUsage({ model, usage }: Fields): UsageRead {
  const counts = fieldsIn(usage);
  return usageOf({
    model,
    input: counts.input_tokens,
    output: counts.output_tokens,
    cacheRead: counts.cache_read_input_tokens,
    cacheWrite: counts.cache_creation_input_tokens,
    isCacheApart: true,
  });
}
