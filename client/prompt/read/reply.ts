// Reads what `save` is given: a model's reply or a tool's result, in the shape of Bedrock, Anthropic, OpenAI or a framework.

import { MAX_TOOL_CALLS } from "../../../model/limits.js";
import { isRecord } from "../../json.js";
import { fieldsIn, partsOf, withoutBlankText } from "../parts.js";
import { isModelMessage, turnsOfModelMessage } from "../providers/ai-sdk/read.js";
import {
  anthropicReader,
  anthropicUsage,
  isAnthropic,
  turnOfAnthropicResult,
  turnsOfAnthropicReply,
} from "../providers/anthropic/read.js";
import {
  converseReader,
  converseUsage,
  turnOfConverseReply,
  turnOfConverseResult,
} from "../providers/converse/read.js";
import { openAIUsage, turnOfOpenAIReply, turnOfOpenAIResult } from "../providers/openai/read.js";
import {
  formatOf,
  isResponsesItem,
  type ResponsesReplyItem,
  responsesUsage,
  turnsOfItems,
  turnsOfResponse,
} from "../providers/responses/read.js";
import type { Fields, TurnDraft } from "../types.js";
import { blockedIf, noteOf, refuse, textDraft } from "./drafts.js";
import { withUsage } from "./usage.js";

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
  const blocks = partsOf(content).map((block) => ({ block, result: turnOfResultBlock(block) }));
  const results = blocks.flatMap(({ result }) => result ?? []);
  const reader = isConverse({ content }) ? converseReader : anthropicReader;
  const rest = withoutBlankText(
    reader.partsIn({ content: blocks.flatMap(({ block, result }) => (result ? [] : block)) }),
  );
  // Text beside the results is the caller's, since a customer's comes through `begin`.
  const notes = rest.length > 0 ? [noteOf(rest)] : [];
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
      if (isAnthropic(message)) return withUsage(turnsOfAnthropicReply(message), anthropicUsage(message));
      if (!isConverse(message)) return [turnOfOpenAIReply(message)];
      // Strands puts the usage on the message.
      return withUsage([turnOfConverseReply(message)], converseUsage(fieldsIn(given.metadata)));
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
function turnsOfOutput(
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
  if (Array.isArray(fields.output)) return withUsage(turnsOfResponse(fields), responsesUsage(fields));
  if (isRecord(fields.output)) {
    const turns = turnsOfOutput(fields.output.message, fields.stopReason, turnOfConverseReply);
    return withUsage(turns, converseUsage(fields));
  }
  if (!fields.choices) return turnsOfMessage(fields);
  const choice = fieldsOf(partsOf(fields.choices)[0]);
  return withUsage(
    turnsOfOutput(choice.message, choice.finish_reason, turnOfOpenAIReply),
    openAIUsage(fields),
  );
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

/** More calls than a turn holds become several turns, which cannot go back as one message. */
function withFewerCalls(turn: TurnDraft): TurnDraft[] {
  const { toolCalls, native, content, attachments, usage, ...rest } = turn;
  if (!toolCalls || toolCalls.length <= MAX_TOOL_CALLS) return [turn];
  const first = { ...rest, content, attachments, usage, toolCalls: toolCalls.slice(0, MAX_TOOL_CALLS) };
  return [first, ...withFewerCalls({ ...rest, toolCalls: toolCalls.slice(MAX_TOOL_CALLS) })];
}

/** Of several choices, the first is the reply. */
export function turnsOfReply(reply: Reply): TurnDraft[] {
  const turns = turnsOfList([reply].flat());
  return turns.length > 0
    ? turns.flatMap(withFewerCalls)
    : refuse("The reply is an empty list. Pass at least one message.");
}
