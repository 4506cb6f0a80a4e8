// Reads Bedrock Converse's messages, whose blocks are named by their one key.

import { documentTypeOf } from "../../../attachments/endings.js";
import { isRecord } from "../../../json.js";
import {
  callOf,
  fieldsIn,
  filePart,
  jsonPart,
  type Part,
  partsOf,
  type Reader,
  textPart,
} from "../../parts.js";
import { replyDraft, requireString, resultDraft, turnOf } from "../../read/drafts.js";
import { countOf, usageOf, type UsageRead } from "../../read/usage.js";
import type { Fields, TurnDraft } from "../../types.js";

const format = "converse";

/** Undefined unless the block holds a file. A document that is given as text stays in its message, to be masked. */
export function converseFile(raw: Fields): Part | undefined {
  const word = ["image", "document", "video", "audio"].find((key) => isRecord(raw[key]));
  const { format: ending, name, source } = fieldsIn(word && raw[word]);
  if (!word || fieldsIn(source).text || fieldsIn(source).content) return undefined;
  const mediaType =
    typeof ending === "string" && (word === "document" ? documentTypeOf(ending) : `${word}/${ending}`);
  return filePart(raw, word, [`${word}.source.bytes`, `${word}.source.s3Location.uri`], { mediaType, name });
}

/** A provider runs its own tools, and puts their results in the same message. */
function label(raw: Fields, _: number, blocks: Fields[]): Part {
  const { text, toolUse, ...extra } = raw;
  if (raw.reasoningContent) return { kind: "reasoning", raw };
  if (raw.json !== undefined) return jsonPart(raw, raw.json);
  if (text !== undefined) return textPart(raw, text, { ...extra, type: null });
  if (isRecord(raw.citationsContent)) {
    const cited = partsOf(raw.citationsContent.content).map((piece) => piece.text);
    return textPart(raw, cited.join(""), extra, true);
  }
  if (!isRecord(toolUse)) return converseFile(raw) ?? { kind: raw.toolResult ? "hosted" : "other", raw };
  const { toolUseId, name, input, ...more } = toolUse;
  const isAnswered = blocks.some(
    ({ toolResult }) => isRecord(toolResult) && toolResult.toolUseId === toolUseId,
  );
  if (isAnswered || more.type === "server_tool_use") return { kind: "hosted", raw };
  return { kind: "call", call: callOf(toolUseId, name, input), raw, extra: { ...extra, more } };
}

/** A cache point is for one request. Kept, they would add up past the API's limit. */
function unmarked(content: unknown): Fields[] {
  return partsOf(content).filter((block) => !block.cachePoint);
}

export const converseReader: Reader = {
  partsIn: ({ content, toolResult }) => unmarked(content ?? fieldsIn(toolResult).content).map(label),
  // Strands puts Gemini's signature on a call.
  kindOfField: (key) =>
    key === "reasoningSignature" || key === "thoughtSignature" ? "signature" : undefined,
};

export function turnOfConverseReply({ role, content, ...extra }: Fields): TurnDraft {
  const message = { role, ...extra, content: unmarked(content) };
  const parts = converseReader.partsIn(message);
  return turnOf(replyDraft(parts), { format, message, parts, extra });
}

export function turnOfConverseResult(message: Fields): TurnDraft {
  const { toolResult, ...extra } = message;
  const { toolUseId, content, status, ...more } = fieldsIn(toolResult);
  const parts = converseReader.partsIn(message);
  const draft = resultDraft(requireString("toolResult.toolUseId", toolUseId), parts, status === "error");
  return turnOf(draft, { format, message, parts, extra: { ...extra, more } });
}

/** A response names its model only if a prompt router chose it. */
export function converseUsage({ usage, trace }: Fields): UsageRead {
  const { inputTokens, outputTokens, totalTokens, cacheReadInputTokens, cacheWriteInputTokens } =
    fieldsIn(usage);
  return usageOf({
    model: fieldsIn(fieldsIn(trace).promptRouter).invokedModelId,
    // Bedrock leaves the cached tokens out of `inputTokens`, and Strands may not. The total has them either way.
    input: totalTokens ? countOf(totalTokens) - countOf(outputTokens) : inputTokens,
    output: outputTokens,
    cacheRead: cacheReadInputTokens,
    cacheWrite: cacheWriteInputTokens,
    isCacheApart: !totalTokens,
  });
}
