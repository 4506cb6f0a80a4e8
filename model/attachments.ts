// The files of a turn. The turn holds a record of each, and the bucket holds the bytes.

import type { Attachment, AttachmentInput, FileInput, NotKept } from "./api.js";
import { charactersOf } from "./characters.js";
import { digits } from "./digits.js";
import { givenOnly, isGiven, type Optional } from "./values.js";

const MEGABYTE = 1048576;

export const MAX_FILE_BYTES = 20 * MEGABYTE;
export const MAX_FILES_PER_TURN = 10;
export const MAX_FILE_NAME_LENGTH = 255;
export const MAX_URLS_AT_ONCE = 100;

/** The bucket's two folders. Uploads land in the first, which nothing serves. */
export const STAGED_FOLDER = "staged/";
export const KEPT_FOLDER = "kept/";

/**
 * The only types that a download keeps in its Content-Type. No browser runs these as code, whatever
 * their bytes are.
 */
export const IMAGE_TYPES: readonly string[] = ["image/png", "image/jpeg", "image/gif", "image/webp"];
export const UNKNOWN_TYPE = "application/octet-stream";

const MAX_MEDIA_TYPE_LENGTH = 255;
const FILE_ID_LENGTH = 64;

/** An attachment as a turn's item holds it. */
export interface StoredAttachment {
  readonly id: string;
  readonly mediaType: string;
  readonly name?: string;
  readonly size: number;
  readonly notKept?: NotKept;
}

/** Writes the keys in a fixed order, since the digest of a gzipped turn depends on the order. */
export function toStoredAttachment(file: AttachmentInput): StoredAttachment {
  return givenOnly({
    id: file.id,
    mediaType: file.mediaType,
    name: file.name,
    size: file.size,
    notKept: file.notKept,
  });
}

export function toAttachment(file: AttachmentInput): Attachment {
  return {
    id: file.id,
    mediaType: file.mediaType,
    name: file.name ?? null,
    size: file.size,
    notKept: file.notKept ?? null,
  };
}

function isMadeOf(text: string, characters: string): boolean {
  return text !== "" && charactersOf(text).every((character) => characters.indexOf(character) >= 0);
}

/** What a summary or a search calls a file. */
export function labelOf(file: Pick<AttachmentInput, "name" | "mediaType">): string {
  return file.name || file.mediaType;
}

export function isFileId(id: FileInput["id"]): boolean {
  return id.length === FILE_ID_LENGTH && isMadeOf(id, "0123456789abcdef");
}

export function isMediaType(text: string): boolean {
  if (text.length > MAX_MEDIA_TYPE_LENGTH) return false;
  const parts = text.split("/");
  return (
    parts.length === 2 &&
    parts.every((part) => isMadeOf(part, "abcdefghijklmnopqrstuvwxyz0123456789!#$&^_.+-"))
  );
}

/** Makes `text/plain` of `Text/Plain; charset=utf-8`. Browsers give "" for a file that they do not know. */
export function plainMediaType(claimed: Optional<string>): string {
  const type = isGiven(claimed) ? (claimed.split(";")[0] ?? "").trim().toLowerCase() : "";
  return type === "" ? UNKNOWN_TYPE : type;
}

export function fileLimitInWords(): string {
  return `${digits(MAX_FILE_BYTES / MEGABYTE)} MB (${digits(MAX_FILE_BYTES)} bytes)`;
}
