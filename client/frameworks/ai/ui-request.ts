// Reads what `useChat` posts. Only its last message counts, and of a reply only what the customer has decided.

import type { ToolSet } from "ai";
import { invalidInput } from "../../../model/errors.js";
import { MemoryError, type TurnDraft } from "../../index.js";
import { isRecord } from "../../json.js";
import { type Fields, partsOf } from "../../prompt/index.js";
import { turnsOfModelMessage } from "../../prompt/providers/ai-sdk/read.js";
import { storedId } from "../shared.js";

export interface UIRequest {
  /** To `continue` is to send back a reply, with an approval or a tool's result in it. */
  readonly kind: "send" | "edit" | "regenerate" | "continue";
  readonly id: string;
  readonly parts: Fields[];
}

export function refuse(field: string, rule: string): never {
  throw new MemoryError(invalidInput(field, rule));
}

export function readRequest(body: unknown): UIRequest {
  const { messages, trigger, messageId } = isRecord(body) ? body : ({} as Fields);
  const last: unknown = Array.isArray(messages) ? messages.at(-1) : undefined;
  if (!isRecord(last) || typeof last.id !== "string" || !Array.isArray(last.parts))
    return refuse("messages", "must end with a message that has an id and parts");
  const message = { id: last.id, parts: partsOf(last.parts) };
  if (last.role === "assistant") return { kind: "continue", ...message };
  if (last.role !== "user") return refuse("messages", "must end with a message of the user or the assistant");
  if (trigger === "regenerate-message") return { kind: "regenerate", ...message };
  return { kind: messageId === last.id ? "edit" : "send", ...message };
}

function approvalIn({ approval }: Fields): Fields {
  return isRecord(approval) ? approval : {};
}

/** The part of a tool message that answers the `stored` call, if the call waits for what the browser has `sent`. */
function decisionOn(stored: Fields, sent: Fields, tools: ToolSet): Fields[] {
  const { id, approved, reason } = approvalIn(sent);
  if (stored.state === "approval-requested") {
    if (id !== approvalIn(stored).id || typeof approved !== "boolean") return [];
    const { providerExecuted } = stored;
    const why = typeof reason === "string" ? reason : undefined;
    return [{ type: "tool-approval-response", approvalId: id, approved, reason: why, providerExecuted }];
  }
  const toolName =
    typeof stored.toolName === "string" ? stored.toolName : String(stored.type).slice("tool-".length);
  const runsInBrowser =
    Object.hasOwn(tools, toolName) && !tools[toolName]?.execute && !stored.providerExecuted;
  if (stored.state !== "input-available" || !runsInBrowser) return [];
  const result = { type: "tool-result", toolCallId: stored.toolCallId, toolName };
  if (sent.state === "output-error")
    return [{ ...result, output: { type: "error-text", value: String(sent.errorText) } }];
  const output = { type: typeof sent.output === "string" ? "text" : "json", value: sent.output ?? null };
  return sent.state === "output-available" ? [{ ...result, output }] : [];
}

/** Approvals, and the results of tools that have no `execute`. The calls themselves are always the stored ones. */
export function decisionsIn(sent: Fields[], stored: Fields[], tools: ToolSet): TurnDraft[] {
  return stored.flatMap((call) => {
    const { toolCallId } = call;
    const part = toolCallId
      ? sent.findLast((each) => storedId(each.toolCallId) === storedId(toolCallId))
      : undefined;
    const content = part ? decisionOn(call, part, tools) : [];
    return turnsOfModelMessage({ role: "tool", content });
  });
}
