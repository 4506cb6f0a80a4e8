// In memory, a file's record carries its bytes under a symbol. A spread copies them and JSON leaves them
// out, so they reach a prompt but never a request, a queue message or a cached context.

import type { AttachmentInput } from "../../model/api.js";
import type { ReadyFile } from "./types.js";

/** From the global registry, because each entry point may hold its own copy of this file. */
const BYTES = Symbol.for("manga-memory.bytes");

interface WithFiles {
  readonly attachments?: readonly AttachmentInput[] | null;
}

/** Null if they were asked for in vain, and undefined if nobody has asked. */
type HeldBytes = Uint8Array | null | undefined;

export function bytesOf(file: AttachmentInput): HeldBytes {
  return (file as { [BYTES]?: HeldBytes })[BYTES];
}

export function withBytes(file: AttachmentInput, bytes: HeldBytes): AttachmentInput {
  return bytes === undefined ? file : ({ ...file, [BYTES]: bytes } as AttachmentInput);
}

/** It says MISSING until a chat has stored it. The bytes are copied, since the caller may use its buffer again. */
export function unstored({ record, bytes }: ReadyFile): AttachmentInput {
  return withBytes({ ...record, notKept: record.notKept ?? "MISSING" }, new Uint8Array(bytes));
}

export function filesOf({ attachments }: WithFiles): readonly AttachmentInput[] {
  return attachments ?? [];
}

export function withEachFile<Turn extends WithFiles>(
  turn: Turn,
  change: (file: AttachmentInput) => AttachmentInput,
): Turn {
  return turn.attachments ? { ...turn, attachments: turn.attachments.map(change) } : turn;
}

/** Gives a turn that came back from the API the bytes that it was `sent` with. */
export function withBytesFrom<Turn extends WithFiles>(turn: Turn, sent: WithFiles | undefined): Turn {
  return withEachFile(turn, (file) => {
    const same = sent?.attachments?.find(({ id }) => id === file.id);
    return withBytes(file, same && bytesOf(same));
  });
}
