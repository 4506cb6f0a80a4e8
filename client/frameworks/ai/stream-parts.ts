// The parts that `streamText` streams, as messages. The SDK makes its own only once a step's tools have run.

import type { TextStreamPart, ToolSet } from "ai";
import { MAX_NATIVE_BYTES } from "../../../model/limits.js";
import { type Fields, jsonText } from "../../prompt/index.js";

export type StreamPart = TextStreamPart<ToolSet>;
export type CallPart = Extract<StreamPart, { type: "tool-call" }>;
export type ResultPart = Extract<StreamPart, { type: "tool-result" | "tool-error" | "tool-output-denied" }>;

/** Leaves room for what the model was told. */
const MAX_ARTIFACT_BYTES = MAX_NATIVE_BYTES / 2;

/** A call that we must answer. A provider runs its own, and puts their results in its message. */
export function isOurCall(part: StreamPart): part is CallPart {
  return part.type === "tool-call" && !part.providerExecuted;
}

export function isResult(part: StreamPart): part is ResultPart {
  const isLast = part.type === "tool-result" && !part.preliminary;
  return isLast || part.type === "tool-error" || part.type === "tool-output-denied";
}

export function isOurResult(part: StreamPart): part is ResultPart {
  return isResult(part) && !part.providerExecuted;
}

/** Version 7 also streams the requests that it has decided by itself. */
export function isApprovalRequest(
  part: StreamPart,
): part is Extract<StreamPart, { type: "tool-approval-request" }> {
  return part.type === "tool-approval-request" && !("isAutomatic" in part && part.isAutomatic);
}

/** With `toModelOutput`, the browser is shown more than the model. That is kept as the result's `artifact`. */
async function outputOf(part: ResultPart, tools: ToolSet): Promise<Fields> {
  if (part.type === "tool-output-denied") return { output: { type: "execution-denied" } };
  if (part.type === "tool-error") {
    const { error, providerExecuted } = part;
    if (providerExecuted) return { output: { type: "error-json", value: error ?? null } };
    const said = error instanceof Error ? error.message : error;
    return { output: { type: "error-text", value: typeof said === "string" ? said : jsonText(said) } };
  }
  const value: unknown = part.output ?? null;
  const output = await tools[part.toolName]?.toModelOutput?.(part);
  if (!output) return { output: { type: typeof value === "string" ? "text" : "json", value } };
  const json = jsonText(value);
  return {
    output,
    ...(Buffer.byteLength(json) <= MAX_ARTIFACT_BYTES && { artifact: JSON.parse(json) as unknown }),
  };
}

export async function resultOf(part: ResultPart, tools: ToolSet): Promise<Fields> {
  const { toolCallId, toolName, providerMetadata: providerOptions } = part as Fields;
  return { type: "tool-result", toolCallId, toolName, ...(await outputOf(part, tools)), providerOptions };
}

/** The SDK checks an approved call against the input as it was before its schema changed it, which it keeps under a symbol. */
function inputBeforeSchema(call: object): unknown {
  const key = Object.getOwnPropertySymbols(call).find(({ description = "" }) =>
    /schema.?input/i.test(description),
  );
  return key && (call as Record<symbol, unknown>)[key];
}

/** The content of the model's own message. It includes the sources, which are stored for people. */
export async function replyOf(parts: readonly StreamPart[], tools: ToolSet): Promise<Fields[]> {
  const content: Fields[] = [];
  const texts = new Map<string, { text: string; providerOptions?: unknown }>();
  for (const part of parts) {
    const [kind] = part.type.split("-");
    const { providerMetadata: providerOptions } = part as Fields;
    if ((kind === "text" || kind === "reasoning") && "id" in part) {
      const text = texts.get(kind + part.id) ?? { type: kind, text: "" };
      if (!content.includes(text)) content.push(text);
      if ("text" in part) text.text += part.text;
      if (providerOptions) Object.assign(text, { providerOptions });
      texts.set(kind + part.id, text);
    } else if (part.type === "tool-call") {
      const { type, toolCallId, toolName, providerExecuted } = part;
      const input: unknown = part.invalid && typeof part.input !== "object" ? {} : part.input;
      content.push({ type, toolCallId, toolName, input, providerExecuted, providerOptions });
    } else if (isApprovalRequest(part)) {
      const { toolCall, ...request } = part;
      content.push({
        ...request,
        toolCallId: toolCall.toolCallId,
        inputSchemaInput: inputBeforeSchema(toolCall),
      });
    } else if (part.type === "file") {
      content.push({ type: "file", data: part.file.base64, mediaType: part.file.mediaType, providerOptions });
    } else if (part.type === "source") content.push(part);
    else if (isResult(part) && part.providerExecuted) content.push(await resultOf(part, tools));
  }
  // Reasoning that is hidden has no text, and its calls still need its signature.
  return content.filter(
    ({ type, text, providerOptions }) => text !== "" || (type === "reasoning" && providerOptions),
  );
}
