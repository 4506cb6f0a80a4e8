// A file inside a message: takes its bytes out when the message is read, and puts them back in a request.

import { unescape } from "node:querystring";
import { typeInBytes } from "../../attachments/contents.js";
import { bytesOf } from "../../attachments/held.js";
import type { NewFile } from "../../attachments/types.js";
import type { JsonObject } from "../../json.js";
import { base64Of, decoded } from "../native/json.js";
import type { FileLabel } from "../parts.js";
import type { Fields, FileSpelling, PlaceFile, PromptTurn } from "../types.js";

const DATA_URL = /^data:([^,;]*)[^,]*?(;base64)?,/i;
const OTHER_URL = /^[a-z][a-z\d+.-]*:/i;
const NOT_BASE64 = /[^\w+/=\s-]/;

export interface InlineFile extends NewFile {
  readonly as: FileSpelling;
  /** An API would refuse the part as it is. */
  readonly isMislabelled: boolean;
}

/** The address of a file that is somewhere else. Nothing here ever fetches one. */
export function linkIn({ data }: FileLabel): string | undefined {
  return typeof data === "string" && OTHER_URL.test(data) && !DATA_URL.test(data) ? data : undefined;
}

function read({ data, path }: FileLabel): { bytes: Uint8Array; as: FileSpelling; type?: string } | undefined {
  if (typeof data !== "string") return data && { bytes: data, as: "bytes" };
  const [head, type, isBase64] = DATA_URL.exec(data) ?? [];
  if (head) {
    const bytes = Buffer.from(unescape(data.slice(head.length)), isBase64 ? "base64" : "utf8");
    return { bytes, as: "dataUrl", type };
  }
  const isOther = path.some((key) => key.endsWith("url")) || NOT_BASE64.test(data);
  return isOther ? undefined : { bytes: Buffer.from(data, "base64"), as: "base64" };
}

/**
 * Whether the part calls an image a document, or the reverse, or has a field that names the wrong type. The wrong type
 * in a data URL does no harm, since each prompt writes the URL again.
 */
function isMislabelled(bytes: Uint8Array, label: string | undefined, claimed: string | undefined): boolean {
  const type = typeInBytes(bytes);
  if (!type || !claimed) return false;
  if (/^image\//i.test(claimed) !== type.startsWith("image/")) return true;
  return label !== undefined && label !== type && !label.endsWith("*");
}

/** Undefined unless the part holds at least one byte of a file. */
export function inlineFileOf(part: FileLabel): InlineFile | undefined {
  const found = read(part);
  if (!found?.bytes.length) return undefined;
  const { bytes, as, type } = found;
  const mediaType = part.mediaType ?? (type || undefined);
  return {
    bytes,
    as,
    mediaType,
    name: part.name,
    isMislabelled: isMislabelled(bytes, part.mediaType, mediaType),
  };
}

/** Every file's bytes reach a request through this, or through the caller's own `placeFile`. */
export const placeBytes: PlaceFile = (file, as) => {
  if (as === "dataUrl") return `data:${file.mediaType};base64,${base64Of(file.bytes)}`;
  return as === "bytes" ? file.bytes : base64Of(file.bytes);
};

/** A stored message, with each file back in its place. That is "" for a file whose bytes the turn does not hold. */
export function restored(message: JsonObject, turn: PromptTurn, place = placeBytes): Fields | undefined {
  return decoded(message, turn, ({ position, as }) => {
    const file = turn.attachments?.[position];
    const bytes = file && bytesOf(file);
    return bytes
      ? place({ id: file.id, mediaType: file.mediaType, responseId: turn.responseId, bytes }, as)
      : "";
  });
}
