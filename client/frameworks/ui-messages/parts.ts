// The turns of one answer as the parts of a `useChat` message.

import type { ToolSet } from "ai";
import { bytesOf, filesOf } from "../../attachments/held.js";
import { toolCallsIn } from "../../prompt/ai-sdk-reply.js";
import { partsOf } from "../../prompt/drafts.js";
import { type Fields, restored } from "../../prompt/native-json.js";
import { asNative } from "../../prompt/native.js";
import type { PromptTurn } from "../../prompt/types.js";
import { STAND_INS } from "../../prompt/wording.js";
import { isRecord, parseObject } from "../../json.js";
import { filePart } from "./files.js";

/** JSON has no undefined, so a part is the same before and after it is sent. */
export function defined(fields: Fields): Fields {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
}

export function textOf({ content, redacted }: PromptTurn): string {
  return redacted ? STAND_INS.redacted : (content ?? "");
}

/** A turn's parts as the SDK gave them, or else made from its portable view. */
function modelParts(turn: PromptTurn): Fields[] {
  const native = turn.redacted ? undefined : asNative(turn.native);
  const message = native?.format === "ai-sdk" && native.message ? restored(native.message, turn) : undefined;
  const parts = partsOf(message?.content);
  const absent = turn.role === "TOOL" ? [] : filesOf(turn).filter((file) => !bytesOf(file));
  if (parts.length > 0) return [...parts.filter(({ data }) => data !== ""), ...absent.map(filePart)];
  if (turn.role === "TOOL") {
    const output = { type: turn.isError ? "error-text" : "text", value: textOf(turn) };
    return [{ type: "tool-result", toolCallId: turn.toolCallId, output }];
  }
  const calls = (turn.toolCalls ?? []).map(({ id, name, arguments: input }, at) => ({
    type: "tool-call",
    toolCallId: native?.calls?.[at]?.id ?? id,
    toolName: name,
    input: parseObject(input) ?? {},
  }));
  return [...(textOf(turn) === "" ? [] : partsOf(textOf(turn))), ...filesOf(turn).map(filePart), ...calls];
}

function fileUrl({ url, data, mediaType }: Fields): string {
  if (typeof url === "string") return url;
  if (typeof data === "string" && data.includes(":")) return data;
  if (data instanceof URL) return data.href;
  const base64 = data instanceof Uint8Array ? Buffer.from(data).toString("base64") : String(data);
  return `data:${String(mediaType)};base64,${base64}`;
}

/** Undefined for a part that only changes another, and for a kind that `useChat` does not have. */
function uiPart(part: Fields, tools: ToolSet | undefined): Fields | undefined {
  const { type, text, mediaType, providerOptions: providerMetadata } = part;
  if (type === "text" || type === "reasoning") return { type, text, providerMetadata, state: "done" };
  if (type === "file")
    return { type, mediaType, filename: part.filename, url: fileUrl(part), providerMetadata };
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

function outcomeOf({ output, artifact }: Fields, { approval }: Fields): Fields {
  const { type, value, reason } = isRecord(output) ? output : ({} as Fields);
  // The SDK's types allow a denial only with its approval, and a result only with none or one that was given.
  const isDenied = isRecord(approval) && approval.approved === false;
  if (isDenied) return { state: "output-denied" };
  const given = isRecord(approval) ? { ...approval, approved: true } : undefined;
  if (type !== "execution-denied" && !String(type).startsWith("error-"))
    return { state: "output-available", output: artifact ?? value, approval: given };
  const said = value ?? reason ?? STAND_INS.denied;
  return {
    state: "output-error",
    errorText: typeof said === "string" ? said : JSON.stringify(said),
    approval: given,
  };
}

export function partsOfAnswer(turns: readonly PromptTurn[], tools?: ToolSet): Fields[] {
  const parts: Fields[] = [];
  /** A call whose id cannot be stored has another in its turn, and its result names that one. */
  const storedIds = new Map<Fields, string | undefined>();
  const change = (isIt: (part: Fields) => boolean, to: (part: Fields) => Fields): void => {
    const waiting = parts.filter((part) => isIt(part) && !String(part.state).startsWith("output-"));
    for (const part of waiting.slice(0, 1)) Object.assign(part, to(part));
  };

  for (const turn of turns) {
    if (turn.role === "ASSISTANT") parts.push({ type: "step-start" });
    const given = modelParts(turn);
    for (const part of given) {
      const { type, toolCallId, approvalId: id, approved, reason, signature } = part;
      const made = uiPart(part, tools);
      if (made) {
        parts.push(made);
        storedIds.set(made, turn.toolCalls?.[toolCallsIn(given).indexOf(part)]?.id);
      }
      const isItsCall = (call: Fields): boolean =>
        turn.role === "TOOL" ? storedIds.get(call) === turn.toolCallId : call.toolCallId === toolCallId;
      if (type === "tool-result") change(isItsCall, (call) => outcomeOf(part, call));
      if (type === "tool-approval-request")
        change(isItsCall, () => ({ state: "approval-requested", approval: defined({ id, signature }) }));
      if (type === "tool-approval-response") {
        change(
          ({ approval }) => isRecord(approval) && approval.id === id,
          ({ approval }) => ({
            state: "approval-responded",
            approval: defined({ ...(approval as Fields), approved, reason }),
          }),
        );
      }
    }
  }
  return parts.map(defined);
}
