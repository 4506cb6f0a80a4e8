// Reads what `useChat` posts. Only its last message counts, and of a reply only what the customer has decided.

import type { ToolSet } from "ai";
import { invalidInput } from "../../../model/errors.js";
import type { NewFile } from "../../attachments/files.js";
import { inputText, partsOf } from "../../prompt/drafts.js";
import { inlineFileIn } from "../../prompt/inline-files.js";
import type { Fields } from "../../prompt/native-json.js";
import { MemoryError } from "../../index.js";
import { isRecord } from "../../json.js";

export type UIRequest =
  | {
      readonly kind: "send" | "edit" | "regenerate";
      readonly messageId: string;
      readonly text: string;
      readonly files: NewFile[];
    }
  | { readonly kind: "continue"; readonly replyId: string; readonly parts: Fields[] };

export function refuse(field: string, rule: string): never {
  throw new MemoryError(invalidInput(field, rule));
}

export function readRequest(body: unknown): UIRequest {
  const { messages, trigger, messageId } = isRecord(body) ? body : ({} as Fields);
  const last: unknown = Array.isArray(messages) ? messages.at(-1) : undefined;
  if (!isRecord(last) || typeof last.id !== "string" || !Array.isArray(last.parts))
    return refuse("messages", "must end with a message that has an id and parts");
  if (last.role === "assistant") return { kind: "continue", replyId: last.id, parts: partsOf(last.parts) };
  if (last.role !== "user") return refuse("messages", "must end with a message of the user or the assistant");
  const kind = trigger === "regenerate-message" ? "regenerate" : messageId === last.id ? "edit" : "send";
  const files = partsOf(last.parts).flatMap((part) => inlineFileIn(part) ?? []);
  return { kind, messageId: last.id, text: inputText(last.parts), files };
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
export function decisionsIn(sent: Fields[], stored: Fields[], tools: ToolSet): Fields[] {
  return stored.flatMap((call) => {
    const part =
      call.toolCallId === undefined
        ? undefined
        : sent.findLast(({ toolCallId }) => toolCallId === call.toolCallId);
    return part ? decisionOn(call, part, tools) : [];
  });
}
