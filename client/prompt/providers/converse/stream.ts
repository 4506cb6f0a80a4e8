// Adds up the events of Bedrock's ConverseStream to the message that Converse would have given.

import { isRecord, parseObject } from "../../../json.js";
import type { Fields } from "../../types.js";

/** Text and bytes are joined, lists grow, and an object's fields are added up in the same way. */
function sum(before: unknown, added: unknown): unknown {
  if (typeof before === "string" && typeof added === "string") return before + added;
  if (before instanceof Uint8Array && added instanceof Uint8Array) return Buffer.concat([before, added]);
  if (Array.isArray(before) && Array.isArray(added)) return before.concat(added);
  if (!isRecord(before) || !isRecord(added)) return added ?? before;
  const entries = Object.entries(added).map(([key, field]) => [key, sum(before[key], field)]);
  return { ...before, ...(Object.fromEntries(entries) as Fields) };
}

/** Puts the pieces that come as lists where a whole block has them. */
function pieceOf({ citation, toolResult, ...delta }: Fields): Fields {
  return {
    ...delta,
    ...(isRecord(citation) && { citations: [citation] }),
    ...(Array.isArray(toolResult) && { toolResult: { content: toolResult } }),
  };
}

function wholeBlock(block: Fields): Fields {
  const { text = "", citations, toolUse, reasoningContent: reasoning } = block;
  if (citations) return { citationsContent: { content: [{ text }], citations } };
  if (isRecord(toolUse)) {
    // Input that the token limit cut short is not JSON, and stays text.
    const json = typeof toolUse.input === "string" && toolUse.input !== "" ? toolUse.input : "{}";
    return { toolUse: { ...toolUse, input: parseObject(json) ?? json } };
  }
  if (!isRecord(reasoning) || reasoning.redactedContent) return block;
  return { reasoningContent: { reasoningText: { text: "", ...reasoning } } };
}

export class StreamedMessage {
  readonly #blocks = new Map<unknown, Fields>();
  readonly #ended = new Set<unknown>();
  #stop?: Fields;
  #metadata?: Fields;

  get hasStopped(): boolean {
    return this.#stop !== undefined;
  }

  /** The usage comes in an event of its own, after the stop. */
  get isComplete(): boolean {
    return this.hasStopped && this.#metadata !== undefined;
  }

  add({ contentBlockStart, contentBlockDelta, contentBlockStop, messageStop, metadata }: Fields): void {
    if (isRecord(metadata)) this.#metadata = metadata;
    if (isRecord(messageStop)) this.#stop = messageStop;
    if (isRecord(contentBlockStop)) this.#ended.add(contentBlockStop.contentBlockIndex);
    const event = contentBlockStart ?? contentBlockDelta;
    if (!isRecord(event)) return;
    const piece = isRecord(event.delta) ? pieceOf(event.delta) : event.start;
    const at = event.contentBlockIndex;
    this.#blocks.set(at, sum(this.#blocks.get(at) ?? {}, piece) as Fields);
  }

  /** As Converse gives it. Of a block that was cut off only text is kept: half a call cannot be run. */
  toOutput(): { output: { message: Fields }; stopReason: unknown } {
    const content = [...this.#blocks]
      .filter(([at, block]) => this.hasStopped || this.#ended.has(at) || "text" in block)
      .filter(([, block]) => Object.keys(block).length > 0)
      .map(([, block]) => wholeBlock(block));
    const output = { message: { role: "assistant", content } };
    return { ...this.#metadata, output, stopReason: this.#stop?.stopReason };
  }
}
