// Reads Bedrock Converse's messages.

import { isRecord } from "../json.js";
import {
  callOf,
  inputText,
  isSame,
  partsOf,
  replyDraft,
  requireString,
  resultDraft,
  withNative,
  withoutBlankText,
} from "./drafts.js";
import type { Fields } from "./native-json.js";
import type { TurnDraft } from "./types.js";

/** The calls that the caller must answer. A provider runs its own, and puts their results in its message. */
export function toolUsesIn(blocks: Fields[]): Fields[] {
  const answered = blocks.flatMap(({ toolResult }) => (isRecord(toolResult) ? [toolResult.toolUseId] : []));
  return blocks
    .map(({ toolUse }) => toolUse)
    .filter(isRecord)
    .filter(({ type, toolUseId }) => type !== "server_tool_use" && !answered.includes(toolUseId));
}

/** A cache point is for one request. Kept, they would add up past the API's limit. */
export function blocksOf(content: unknown): Fields[] {
  return partsOf(content).filter((block) => !block.cachePoint);
}

export function turnOfConverseReply(message: Fields): TurnDraft {
  const blocks = blocksOf(message.content);
  const uses = toolUsesIn(blocks);
  const draft = replyDraft(
    blocks,
    uses.map(({ toolUseId, name, input }) => callOf(toolUseId, name, input)),
  );
  const given = { ...message, content: withoutBlankText(blocks) };
  const content = withoutBlankText([
    { text: draft.content ?? "" },
    ...uses.map(({ toolUseId, name, input }) => ({ toolUse: { toolUseId, name, input } })),
  ]);
  return withNative(draft, "converse", isSame(given, { role: "assistant", content }) ? undefined : given);
}

export function turnOfConverseResult(block: Fields): TurnDraft {
  const { toolUseId, content, status } = block.toolResult as Fields;
  const text = inputText(content);
  const draft = resultDraft(requireString("toolResult.toolUseId", toolUseId), text, status === "error");
  const plain = { toolResult: { toolUseId, content: [{ text }], status: draft.isError ? status : null } };
  return withNative(draft, "converse", isSame(block, plain) ? undefined : block);
}
