// For the adapters and prompts that do not yet go by `replyTo`.

import { replyToOf } from "../../model/reply-to.js";

export { isFinal } from "../../model/final-reply.js";
export { answerIn, isToolWork, replyId, replyPrefix as prefixOf } from "../exchange/answer.js";

export function prefixIn(responseId: string): string {
  const messageId = replyToOf({ responseId });
  return messageId ? `${messageId}:reply:` : "";
}
