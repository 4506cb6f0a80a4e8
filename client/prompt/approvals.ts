// In the AI SDK, a tool can wait for a person's approval. The request is a part of the call's message.

import { partsOf } from "./drafts.js";
import { decoded, type Fields } from "./native-json.js";
import { asNative } from "./native.js";
import type { PromptTurn } from "./types.js";

function partsOfType(message: Fields | undefined, type: string): Fields[] {
  return partsOf(message?.content).filter((part) => part.type === type);
}

export function requestsIn(message: Fields | undefined): Fields[] {
  return partsOfType(message, "tool-approval-request");
}

export function responsesIn(message: Fields | undefined): Fields[] {
  return partsOfType(message, "tool-approval-response");
}

export function isApproval({ native }: PromptTurn): boolean {
  return responsesIn(asNative(native)?.message).length > 0;
}

/** The newest response among `later` to each request in `message`. */
export function approvalsOf(message: Fields | undefined, later: readonly PromptTurn[]): Fields[] {
  const requests = requestsIn(message);
  if (requests.length === 0) return [];
  const approvals = later
    .filter(isApproval)
    .map((turn) => decoded(asNative(turn.native)?.message ?? {}, turn));
  return requests
    .map(({ approvalId }) => approvals.findLast((each) => responsesIn(each)[0]?.approvalId === approvalId))
    .filter((approval) => approval !== undefined);
}
