import type { ModelMessage } from "ai";
import { isRecord } from "../../../json.js";
import { turnsOfModelMessage } from "../../ai-sdk-reply.js";
import { blockedIf, textDraft } from "../../drafts.js";
import { madeFrom } from "../../repeats.js";
import type { TurnDraft } from "../../types.js";

export { toolCallsIn, turnsOfModelMessage } from "../../ai-sdk-reply.js";

/** With the result's `finishReason`, an exchange that a content filter stopped is kept out of later prompts. */
export function fromModelMessages(
  given: readonly ModelMessage[],
  result?: {
    readonly finishReason?: string;
    readonly response?: object;
    readonly responseMessages?: readonly ModelMessage[];
  },
): TurnDraft[] {
  // From version 7, a result's `response.messages` are only those of its last step.
  const isOfResult = isRecord(result?.response) && result.response.messages === given;
  const messages = (isOfResult ? result.responseMessages : undefined) ?? given;
  const turns = messages.flatMap(turnsOfModelMessage);
  // The SDK gives no message for an empty reply, which still answers the customer.
  const [empty] = blockedIf([result?.finishReason], [textDraft("")]) as [TurnDraft];
  const last = turns.at(-1);
  if (!last || (empty.blocked && last.role !== "ASSISTANT")) return [...turns, madeFrom(messages, empty)];
  return empty.blocked ? turns.with(-1, madeFrom(messages, { ...last, blocked: true })) : turns;
}
