// Reads the AI SDK's messages.

import { isRecord } from "../json.js";
import {
  callOf,
  inputText,
  isSame,
  noteDraft,
  partsOf,
  replyDraft,
  resultDraft,
  withNative,
  withoutBlankText,
} from "./drafts.js";
import { type Fields, jsonText } from "./native-json.js";
import { madeFrom } from "./repeats.js";
import type { TurnDraft } from "./types.js";
import { STAND_INS } from "./wording.js";

const OWN_PART = /^tool-(call|result|approval-re(quest|sponse))$/;

/** A reply or a result that holds something which no provider's own message has. */
export function isModelMessage(message: Fields): boolean {
  const isOwn = (part: Fields): boolean =>
    OWN_PART.test(String(part.type)) ||
    "providerOptions" in part ||
    (part.type === "reasoning" && "text" in part);
  const isReply = message.role === "assistant" || message.role === "tool";
  return isReply && !message.tool_calls && !message.tool_call_id && partsOf(message.content).some(isOwn);
}

/** The calls that the caller must answer. A provider runs its own, and puts their results in its message. */
export function toolCallsIn(parts: Fields[]): Fields[] {
  const answered = parts.filter(({ type }) => type === "tool-result").map(({ toolCallId }) => toolCallId);
  return parts.filter(
    (part) => part.type === "tool-call" && !part.providerExecuted && !answered.includes(part.toolCallId),
  );
}

function replyTurn(message: Fields): TurnDraft {
  const parts = partsOf(message.content);
  const calls = toolCallsIn(parts);
  const draft = replyDraft(
    parts,
    calls.map(({ toolCallId, toolName, input }) => callOf(toolCallId, toolName, input)),
  );
  const given = { ...message, content: withoutBlankText(parts) };
  const content = withoutBlankText([
    { type: "text", text: draft.content ?? "" },
    ...calls.map(({ type, toolCallId, toolName, input }) => ({ type, toolCallId, toolName, input })),
  ]);
  return withNative(draft, "ai-sdk", isSame(given, { role: "assistant", content }) ? undefined : given);
}

function outputText({ type, value, reason }: Fields): string {
  if (type === "execution-denied") return typeof reason === "string" ? reason : "The call was denied.";
  if (type === "content") return inputText(value);
  return typeof value === "string" && !String(type).endsWith("json") ? value : jsonText(value);
}

/** An approval is a result of no call, so that people see it and it never passes for the tool's own result. */
function approvalTurn({ approvalId, approved, reason }: Fields): TurnDraft {
  const said = [approved ? STAND_INS.approved : STAND_INS.denied, reason];
  return resultDraft(String(approvalId), said.filter((text) => typeof text === "string").join("\n"));
}

function toolTurn(message: Fields, part: Fields): TurnDraft {
  const given = { ...message, content: [part] };
  if (part.type === "tool-approval-response") return withNative(approvalTurn(part), "ai-sdk", given);
  const { type, toolCallId, toolName } = part;
  const output = isRecord(part.output) ? part.output : { type: "content", value: [{ type }] };
  const isError = /^error-|^execution-denied$/.test(String(output.type));
  const { id, name } = callOf(toolCallId, toolName, "");
  const draft = resultDraft(id, outputText(output), isError, name);
  const plainOutput = { type: isError ? "error-text" : "text", value: draft.content };
  const plain = { role: "tool", content: [{ type, toolCallId, toolName, output: plainOutput }] };
  return withNative(draft, "ai-sdk", isSame(given, plain) ? undefined : given);
}

function turnsOf(message: Fields): TurnDraft[] {
  const { role, content } = message;
  if (role === "assistant") return [replyTurn(message)];
  if (role === "tool") return partsOf(content).map((part) => toolTurn(message, part));
  if (role !== "user") return [noteDraft(content)];
  const text = inputText(content);
  const isPlain = isSame({ ...message, content: partsOf(content) }, { role, content: partsOf(text) });
  return [withNative({ role: "USER", content: text }, "ai-sdk", isPlain ? undefined : message)];
}

export function turnsOfModelMessage(message: Fields): TurnDraft[] {
  return turnsOf(message).map((turn) => madeFrom(message, turn));
}
