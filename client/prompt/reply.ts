// Reads what `save` is given: a model's reply or a tool's result, in the shape of Bedrock, Anthropic, OpenAI or a framework.

import { isRecord } from "../json.js";
import { isModelMessage, turnsOfModelMessage } from "./ai-sdk-reply.js";
import { isAnthropic, turnOfAnthropicResult, turnsOfAnthropicReply } from "./anthropic-reply.js";
import { blocksOf, turnOfConverseReply, turnOfConverseResult } from "./converse-reply.js";
import { asOneSave, blockedIf, noteDraft, partsOf, refuse, textDraft, withoutBlankText } from "./drafts.js";
import { formatOf, turnsOfItems } from "./items-reply.js";
import type { Fields } from "./native-json.js";
import { turnOfOpenAIReply, turnOfOpenAIResult } from "./openai-reply.js";
import { isResponsesItem, type ResponsesReplyItem, turnsOfResponsesReply } from "./responses.js";
import type { TurnDraft } from "./types.js";

type OneReply =
  | string
  | TurnDraft
  // `steps` keeps out the AI SDK's results, and `parts` the messages of `useChat`.
  | { readonly output: unknown; readonly steps?: never }
  | { readonly toolResult: unknown }
  | {
      readonly type: "tool_result";
      readonly tool_use_id: string;
      readonly content?: unknown;
      readonly is_error?: boolean;
    }
  | ResponsesReplyItem
  | { readonly choices: readonly unknown[] }
  | { readonly role: string | undefined; readonly content?: unknown; readonly parts?: never };

/**
 * Text; a Converse output, message or `toolResult` block; an Anthropic message or `tool_result` block; an OpenAI
 * completion, message, response or item; a message of the AI SDK or Strands; a turn of role ASSISTANT or TOOL; or a list of these.
 */
export type Reply = OneReply | readonly OneReply[];

function unknownShape(): never {
  return refuse(
    "The reply is not a string, a tool result, or a response or message of Converse, Anthropic or OpenAI. " +
      "Await the model's call first. For a stream, use saveStream or save its final message.",
  );
}

function fieldsOf(value: unknown): Fields {
  return isRecord(value) ? value : unknownShape();
}

function turnOfResultBlock(block: Fields): TurnDraft | undefined {
  if (block.type === "tool_result") return turnOfAnthropicResult(block);
  return isRecord(block.toolResult) ? turnOfConverseResult(block) : undefined;
}

/** Converse and Anthropic send tool results as the user. */
function userTurns({ content }: Fields): TurnDraft[] {
  const blocks = blocksOf(content);
  const results = blocks.flatMap((block) => turnOfResultBlock(block) ?? []);
  const rest = withoutBlankText(blocks.filter((block) => !turnOfResultBlock(block)));
  // Text beside the results is the caller's, since a customer's comes through `begin`.
  const notes: TurnDraft[] = rest.length > 0 ? [noteDraft(rest)] : [];
  if (results.length > 0) return [...results, ...notes];
  return refuse("A reply with the role user may hold only tool results. Give a customer's text to begin.");
}

/** Converse's content is always a list, whose blocks have no `type`. */
function isConverse({ content, tool_calls: calls }: Fields): boolean {
  return Array.isArray(content) && !calls && partsOf(content).every(({ type }) => type === undefined);
}

/** Strands' blocks are classes, whose JSON is Converse's. */
function withPlainBlocks(message: Fields): Fields {
  const blocks = partsOf(message.content);
  const isStrands = blocks.length > 0 && blocks.every(({ toJSON }) => typeof toJSON === "function");
  if (!isStrands) return message;
  return { role: message.role, content: blocks.map((block) => (block.toJSON as () => unknown)()) };
}

function turnsOfMessage(given: Fields): TurnDraft[] {
  // Read as OpenAI's, it would be stored as an empty reply.
  if (Array.isArray(given.parts) && given.content === undefined)
    refuse("A message of useChat or Gemini cannot be saved. For useChat, use saveSteps.");
  if (given.text !== undefined && given.content === undefined)
    refuse("A message's text goes in content, not text. Or save the string by itself.");
  if (isModelMessage(given)) return turnsOfModelMessage(given);
  const message = withPlainBlocks(given);
  switch (message.role) {
    case "assistant":
      if (isAnthropic(message)) return turnsOfAnthropicReply(message);
      return [isConverse(message) ? turnOfConverseReply(message) : turnOfOpenAIReply(message)];
    case "user":
      return userTurns(message);
    case "tool":
    case "function":
      return [turnOfOpenAIResult(message)];
    case "ASSISTANT":
    case "TOOL":
      // Already a turn, whose fields the API checks.
      return [message as TurnDraft];
    case "system":
    case "developer":
      return refuse("Instructions are no reply. Give them to the prompt, as its system option.");
    default:
      return unknownShape();
  }
}

/** A filter may leave no message at all. */
function turnsOfResponse(
  message: unknown,
  stopReason: unknown,
  read: (message: Fields) => TurnDraft,
): TurnDraft[] {
  if (isRecord(message)) return blockedIf([stopReason], [read({ role: "assistant", ...message })]);
  const turns = blockedIf([stopReason], [textDraft("")]);
  return turns[0]?.blocked ? turns : unknownShape();
}

function turnsOfOne(reply: unknown): TurnDraft[] {
  if (typeof reply === "string") return [textDraft(reply)];
  const fields = fieldsOf(reply);
  if ("steps" in fields && "output" in fields)
    refuse("For a result of the AI SDK, save fromModelMessages(result.response.messages, result).");
  const result = turnOfResultBlock(fields);
  if (result) return [result];
  if (Array.isArray(fields.output)) return turnsOfResponsesReply(fields);
  if (isRecord(fields.output))
    return turnsOfResponse(fields.output.message, fields.stopReason, turnOfConverseReply);
  if (!fields.choices) return turnsOfMessage(fields);
  const choice = fieldsOf(partsOf(fields.choices)[0]);
  return turnsOfResponse(choice.message, choice.finish_reason, turnOfOpenAIReply);
}

function turnsOfLooseItems(items: Fields[]): TurnDraft[] {
  return turnsOfItems(items, formatOf(items));
}

/** Responses items that come in a row are read together. Among them, one of a kind that is new to us is an item too. */
function turnsOfList(replies: readonly unknown[]): TurnDraft[] {
  const hasItems = replies.some(isResponsesItem);
  const isItem = (reply: unknown): reply is Fields =>
    isResponsesItem(reply) || (hasItems && isRecord(reply) && "type" in reply && !("role" in reply));
  const turns: TurnDraft[] = [];
  const items: Fields[] = [];
  for (const reply of replies) {
    if (isItem(reply)) items.push(reply);
    else turns.push(...turnsOfLooseItems(items.splice(0)), ...turnsOfOne(reply));
  }
  return [...turns, ...turnsOfLooseItems(items)];
}

/** Of several choices, the first is the reply. */
export function turnsOfReply(reply: Reply): TurnDraft[] {
  const turns = turnsOfList([reply].flat());
  return turns.length > 0
    ? asOneSave(turns)
    : refuse("The reply is an empty list. Pass at least one message.");
}
