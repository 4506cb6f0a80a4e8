// A turn's files as the parts of a `useChat` message.

import type { AttachmentInput } from "../../../model/api.js";
import { IMAGE_TYPES, UNKNOWN_TYPE } from "../../../model/attachments.js";
import { PDF } from "../../attachments/endings.js";
import { bytesOf, filesOf } from "../../attachments/held.js";
import { dataUrlOf, type Fields } from "../../prompt/native-json.js";
import type { PromptTurn } from "../../prompt/types.js";
import { fileLine } from "../../prompt/wording.js";

/** They all travel in one response. */
const MAX_LOADED_BYTES = 32_000_000;

export function newestFiles(turns: readonly PromptTurn[]): Set<AttachmentInput> {
  let total = 0;
  const kept = turns.flatMap(filesOf).filter(({ notKept }) => !notKept);
  return new Set(kept.reverse().filter(({ size }) => (total += size) <= MAX_LOADED_BYTES));
}

/** A line, if its bytes are not here. The URL has no type that a browser would run, as it would HTML or SVG. */
export function filePart(file: AttachmentInput): Fields {
  const { mediaType, name, notKept } = file;
  const bytes = bytesOf(file);
  if (!bytes) return { type: "text", text: fileLine(file, notKept ? "notKept" : "unreachable") };
  const safeType = [...IMAGE_TYPES, PDF].includes(mediaType) ? mediaType : UNKNOWN_TYPE;
  return {
    type: "file",
    mediaType,
    ...(name && { filename: name }),
    url: dataUrlOf({ mediaType: safeType, bytes }),
  };
}
