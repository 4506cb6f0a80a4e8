// Reads what `save` is given: a model's reply or a tool's result, in Bedrock's shape or OpenAI's.

import {
  callDraft,
  refuse,
  refuseContent,
  requireString,
  resultDraft,
  textDraft,
  turnsOfParts,
} from "./drafts.js";
import { isRecord } from "../json.js";
import type { TurnDraft } from "./types.js";

type OneReply =
  | string
  | TurnDraft
  | { readonly output: unknown }
  | { readonly toolResult: unknown }
  | { readonly choices: readonly unknown[] }
  | { readonly role: string | undefined; readonly content?: unknown };

/**
 * Text; a Converse output, message or `toolResult` block; an OpenAI completion or message; a turn of
 * role ASSISTANT or TOOL; or a list of these.
 */
export type Reply = OneReply | readonly OneReply[];

type Fields = Record<string, unknown>;

function unknownShape(): never {
  return refuse(
    "The reply is not a string, a Converse output or message, an OpenAI completion or message, or a " +
      "tool result. Await the model's call first, and collect a stream into a string.",
  );
}

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : unknownShape();
}

function listOf(value: unknown): Fields[] {
  return Array.isArray(value) ? value.map(fieldsOf) : unknownShape();
}

/** OpenAI lets a string stand for one block of text. */
function blocksOf(content: unknown): Fields[] {
  return typeof content === "string" ? [{ text: content }] : listOf(content ?? []);
}

function textOf(block: Fields): string {
  if (block.json !== undefined) return JSON.stringify(block.json);
  if (isRecord(block.citationsContent)) return blocksOf(block.citationsContent.content).map(textOf).join("");
  const text = block.text ?? block.refusal;
  const isText = block.type === undefined || block.type === "text" || block.type === "refusal";
  return isText && typeof text === "string" ? text : refuseContent(block.type ?? Object.keys(block)[0]);
}

function outputOf(content: unknown): string {
  return blocksOf(content).map(textOf).join("\n");
}

function partsOfBlock(block: Fields): TurnDraft[] {
  const { toolUse, toolResult } = block;
  if (isRecord(toolUse)) {
    const id = requireString("toolUse.toolUseId", toolUse.toolUseId);
    return [callDraft(id, requireString("toolUse.name", toolUse.name), toolUse.input)];
  }
  if (isRecord(toolResult)) {
    const id = requireString("toolResult.toolUseId", toolResult.toolUseId);
    return [resultDraft(id, outputOf(toolResult.content), toolResult.status === "error")];
  }
  return block.reasoningContent || block.cachePoint ? [] : [textDraft(textOf(block))];
}

function partOfOpenAICall(call: Fields): TurnDraft {
  const { name, arguments: json, input } = fieldsOf(call.function ?? call.custom);
  return callDraft(
    requireString("tool_calls.id", call.id),
    requireString("A tool's name", name),
    json ?? input,
  );
}

function assistantTurns(message: Fields): TurnDraft[] {
  if (message.function_call) refuseContent("function_call");
  if (message.audio) refuseContent("audio");
  return turnsOfParts([
    ...blocksOf(message.content ?? message.refusal).flatMap(partsOfBlock),
    ...listOf(message.tool_calls ?? []).map(partOfOpenAICall),
  ]);
}

/** Converse sends tool results as the user. */
function userTurns(message: Fields): TurnDraft[] {
  const turns = blocksOf(message.content).flatMap(partsOfBlock);
  if (turns.length > 0 && turns.every(({ role }) => role === "TOOL")) return turns;
  return refuse("A reply with the role user may hold only tool results. Give a customer's text to begin.");
}

function turnsOfMessage(message: Fields): TurnDraft[] {
  switch (message.role) {
    case "assistant":
      return assistantTurns(message);
    case "user":
      return userTurns(message);
    case "tool": {
      const id = requireString("tool_call_id", message.tool_call_id);
      const name = typeof message.name === "string" ? message.name : undefined;
      return [resultDraft(id, outputOf(message.content), false, name)];
    }
    case "ASSISTANT":
    case "TOOL":
      // Already a turn, whose fields the API checks.
      return [message as TurnDraft];
    default:
      return unknownShape();
  }
}

function turnsOfOne(reply: unknown): TurnDraft[] {
  if (typeof reply === "string") return [textDraft(reply)];
  const fields = fieldsOf(reply);
  if (isRecord(fields.toolResult)) return partsOfBlock(fields);
  if (isRecord(fields.output)) return turnsOfMessage(fieldsOf(fields.output.message));
  if (fields.choices) return turnsOfMessage(fieldsOf(listOf(fields.choices)[0]?.message));
  return turnsOfMessage(fields);
}

/** A model's reasoning is left out. Of several choices, the first is the reply. */
export function turnsOfReply(reply: Reply): TurnDraft[] {
  const turns = [reply].flat().flatMap(turnsOfOne);
  return turns.length > 0 ? turns : refuse("The reply is an empty list. Pass at least one message.");
}
