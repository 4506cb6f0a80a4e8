// The turns of one answer as the parts of a `useChat` message.

import type { ToolSet } from "ai";
import type { AttachmentInput } from "../../../model/api.js";
import { filesOf } from "../../attachments/held.js";
import { isRecord, parseObject } from "../../json.js";
import { type Fields, fileLine, messageOf, partsOf, type PromptTurn, STAND_INS } from "../../prompt/index.js";
import { storedId } from "../shared.js";

/** Give `beginUIAnswer` and `loadUIMessages` the same, so that a reload shows what the stream did. */
export interface UIOptions {
  /** With them, a call to a dynamic tool, or to one that is no longer among them, is a `dynamic-tool` part. */
  readonly tools?: ToolSet;
  /**
   * Shows the customer the model's reasoning.
   * @default false
   */
  readonly sendReasoning?: boolean;
  /**
   * Shows the customer the text of a tool's error, which can hold secrets. The model gets it either way.
   * @default false
   */
  readonly sendToolErrors?: boolean;
}

export interface View extends UIOptions {
  readonly urlOf?: (file: AttachmentInput) => string | undefined;
}

export const HIDDEN_ERROR = "An error occurred.";

/** JSON has no undefined, so a part is the same before and after it is sent. */
export function defined(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function textOf({ content, redacted }: PromptTurn): string {
  return redacted ? STAND_INS.redacted : (content ?? "");
}

/** A line of text for a file that has no link. */
export function fileParts(turn: PromptTurn, { urlOf }: View): Fields[] {
  return filesOf(turn).map((file) => {
    const url = urlOf?.(file);
    if (!url) return { type: "text", text: fileLine(file, file.notKept ? "notKept" : "unreachable") };
    return defined({ type: "file", mediaType: file.mediaType, filename: file.name ?? undefined, url });
  });
}

/** A turn's parts as the SDK gave them, or else made from its portable view. */
function modelParts(turn: PromptTurn, view: View): Fields[] {
  const parts = turn.redacted ? [] : partsOf(messageOf(turn, "ai-sdk")?.content);
  if (turn.role === "TOOL") {
    const output = { type: turn.isError ? "error-text" : "text", value: textOf(turn) };
    return parts.length > 0 || turn.approval
      ? parts
      : [{ type: "tool-result", toolCallId: turn.toolCallId, output }];
  }
  const files = fileParts(turn, view);
  // A file that was stored apart has left a part with no data.
  if (parts.length > 0) return [...parts.filter(({ data }) => data !== ""), ...files];
  const calls = (turn.toolCalls ?? []).map(({ id, name, arguments: input }) => ({
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: parseObject(input) ?? {},
  }));
  return [...(textOf(turn) === "" ? [] : partsOf(textOf(turn))), ...files, ...calls];
}

/** Undefined for a part that only changes another, and for a kind that `useChat` does not have. */
function uiPart(part: Fields, { tools, sendReasoning }: View): Fields | undefined {
  const { type, text, mediaType, providerOptions: providerMetadata } = part;
  if (type === "text" || (type === "reasoning" && sendReasoning))
    return { type, text, providerMetadata, state: "done" };
  if (type === "file")
    return { type, mediaType, filename: part.filename, url: part.url ?? String(part.data), providerMetadata };
  if (type === "source") {
    const { sourceType, id, ...source } = part;
    return { ...source, type: `source-${String(sourceType)}`, sourceId: id };
  }
  if (type !== "tool-call") return undefined;
  const { toolCallId, input, providerExecuted } = part;
  const toolName = String(part.toolName);
  const isDynamic = tools !== undefined && (!tools[toolName] || tools[toolName].type === "dynamic");
  return {
    ...(isDynamic ? { type: "dynamic-tool", toolName } : { type: `tool-${toolName}` }),
    ...{
      toolCallId,
      state: "input-available",
      input,
      providerExecuted,
      callProviderMetadata: providerMetadata,
    },
  };
}

function outcomeOf({ output, artifact }: Fields, { approval }: Fields, view: View): Fields {
  const { type, value, reason } = isRecord(output) ? output : ({} as Fields);
  // The SDK's types allow a denial only with its approval, and a result only with none or one that was given.
  const isDenied = isRecord(approval) && approval.approved === false;
  if (isDenied) return { state: "output-denied" };
  const given = isRecord(approval) ? { ...approval, approved: true } : undefined;
  const hasFailed = /^error-|^execution-denied$/.test(String(type)) || value === STAND_INS.missingResult;
  if (!hasFailed) return { state: "output-available", output: artifact ?? value, approval: given };
  const said = view.sendToolErrors ? (value ?? reason ?? STAND_INS.denied) : HIDDEN_ERROR;
  return {
    state: "output-error",
    errorText: typeof said === "string" ? said : JSON.stringify(said),
    approval: given,
  };
}

export function partsOfAnswer(turns: readonly PromptTurn[], view: View = {}): Fields[] {
  const parts: Fields[] = [];
  const waiting = (isIt: (call: Fields) => boolean): Fields =>
    parts.find((part) => part.toolCallId && !String(part.state).startsWith("output-") && isIt(part)) ?? {};

  for (const turn of turns) {
    if (turn.role === "ASSISTANT") parts.push({ type: "step-start" });
    for (const part of modelParts(turn, view)) {
      const { type, approvalId: id, approved, reason, signature } = part;
      const made = uiPart(part, view);
      if (made) parts.push(made);
      if (type === "tool-approval-response") {
        const call = waiting(({ approval }) => isRecord(approval) && approval.id === id);
        const approval = defined({ ...(call.approval as Fields), approved, reason });
        Object.assign(call, { state: "approval-responded", approval });
      }
      const call = waiting(({ toolCallId }) => storedId(toolCallId) === storedId(part.toolCallId));
      if (type === "tool-result") Object.assign(call, outcomeOf(part, call, view));
      if (type === "tool-approval-request")
        Object.assign(call, { state: "approval-requested", approval: defined({ id, signature }) });
    }
  }
  return parts.map(defined);
}
