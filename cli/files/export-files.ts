// Puts an export's files back together from their lines.

import { z } from "zod";
import { fileIdOf } from "../../client/attachments/files.js";
import { BadRecord, type Conversation } from "./conversation.js";

export const fileLine = z.object({ id: z.string(), part: z.int().min(0), base64: z.string() });

/** Holds the files that have been read, until the last line of their session has been read too. */
export class ExportedFiles {
  #parts = new Map<string, Buffer[]>();

  add({ id, part, base64 }: z.output<typeof fileLine>): void {
    const earlier = part === 0 ? [] : (this.#parts.get(id) ?? []);
    this.#parts.set(id, [...earlier, Buffer.from(base64, "base64")]);
  }

  givenTo(conversation: Conversation): Conversation {
    const parts = this.#parts;
    this.#parts = new Map();
    const files = new Map<string, Uint8Array>();
    for (const [index, { attachments }] of conversation.turns.entries()) {
      for (const { id, size } of attachments?.filter(({ notKept }) => !notKept) ?? []) {
        const bytes = files.get(id) ?? Buffer.concat(parts.get(id) ?? []);
        if (bytes.length !== size || fileIdOf(bytes) !== id) {
          throw new BadRecord(`Message ${index + 1}: the lines of one of its files are missing or damaged.`);
        }
        files.set(id, bytes);
        parts.delete(id);
      }
    }
    return files.size > 0 ? { ...conversation, files } : conversation;
  }
}
