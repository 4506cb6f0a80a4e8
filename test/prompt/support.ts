import { type NewFile, readyFile } from "../../client/attachments/files.js";
import { withBytes } from "../../client/attachments/held.js";
import { checkTurn } from "../../client/checks.js";
import { type PromptTurn, storable, type TurnDraft, withOpenings } from "../../client/prompt/index.js";
import type { Redact } from "../../client/mask.js";

export const toolConfig = {
  tools: [{ toolSpec: { name: "stock", inputSchema: { json: { type: "object" } } } }],
};

export const user = (content: string | null): PromptTurn => ({ role: "USER", content });
export const bot = (content: string | null): PromptTurn => ({ role: "ASSISTANT", content });
export const calls = (...ids: string[]): PromptTurn => ({
  role: "ASSISTANT",
  toolCalls: ids.map((id) => ({ id, name: "stock", arguments: '{"volume":3}' })),
});
export const result = (toolCallId: string, content: string): PromptTurn => ({
  role: "TOOL",
  toolCallId,
  content,
});

export const having = (turn: PromptTurn, ...files: NewFile[]): PromptTurn => ({
  ...turn,
  attachments: files.map(readyFile).map(({ record, bytes }) => withBytes(record, new Uint8Array(bytes))),
});

export const CLAUDE = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
export const NOVA = "us.amazon.nova-pro-v1:0";
export const LLAMA = "meta.llama3-3-70b-instruct-v1:0";

/** Every string anywhere in a value, in order. */
export const stringsIn = (value: unknown): string[] =>
  typeof value === "string" ? [value] : Object.values(value ?? {}).flatMap(stringsIn);

/** A session in memory. `stored` has been through JSON, as another process reads it, and `held` is this one's. */
export class Transcript {
  stored: PromptTurn[] = [];
  held: PromptTurn[] = [];
  constructor(private redact?: Redact) {}

  async save(drafts: TurnDraft[]) {
    for (const draft of withOpenings({ turns: this.held }, drafts)) {
      const { turn, heldNative } = await storable(draft, { turns: [] }, this.redact);
      const id = String(this.stored.length).padStart(4, "0");
      checkTurn({ ...turn, responseId: id });
      const kept = JSON.parse(JSON.stringify({ ...turn, id, responseId: id }));
      this.stored.push(kept);
      this.held.push({ ...kept, native: heldNative ?? kept.native });
    }
    return this;
  }
}
