// What a file's bytes say that it is. A model's API refuses the whole request for one mislabelled or broken file.

import { isUtf8 } from "node:buffer";
import { crc32 } from "node:zlib";
import { imageMeta } from "image-meta";
import { IMAGE_TYPES } from "../../model/attachments.js";
import { PDF } from "./endings.js";

export interface ImageFacts {
  readonly mediaType: string;
  /** In pixels. */
  readonly longestSide: number;
  readonly isAnimated?: boolean;
}

export function viewOf(bytes: Uint8Array): Buffer {
  return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
}

/** Undefined unless it begins as a PNG, a JPEG, a GIF or a WebP does. */
export function imageFactsOf(bytes: Uint8Array): ImageFacts | undefined {
  try {
    const { type = "", width, height, animated } = imageMeta(bytes);
    const mediaType = `image/${type === "jpg" ? "jpeg" : type}`;
    const facts = { mediaType, longestSide: Math.max(width, height), isAnimated: animated && type === "gif" };
    return IMAGE_TYPES.includes(mediaType) ? facts : undefined;
  } catch {
    return undefined;
  }
}

/** Undefined unless it begins as an image or a PDF does. */
export function typeInBytes(bytes: Uint8Array): string | undefined {
  return viewOf(bytes).toString("latin1", 0, 5) === "%PDF-" ? PDF : imageFactsOf(bytes)?.mediaType;
}

export function isText(mediaType: string): boolean {
  return mediaType.startsWith("text/") || ["application/json", "application/xml"].includes(mediaType);
}

/** Excel's "Unicode text" is UTF-16 with a byte-order mark. Other encodings do not say what they are. */
function encodingOf(file: Buffer): string | undefined {
  if (isUtf8(file)) return "utf-8";
  return { fffe: "utf-16le", feff: "utf-16be" }[file.toString("hex", 0, 2)];
}

/** Undefined unless it is Unicode, or Shift_JIS as a Japanese Excel saves a CSV file. */
export function textOf(bytes: Uint8Array): string | undefined {
  const encoding = encodingOf(viewOf(bytes));
  const text = new TextDecoder(encoding ?? "shift_jis").decode(bytes);
  // Text in another encoding can be valid Shift_JIS, but has no full-width kana when it is read so.
  const isJapanese = (): boolean => /[ぁ-ヺ]{2}/.test(text) && !text.includes("\uFFFD");
  return encoding || isJapanese() ? text : undefined;
}

/** Each chunk is a length, a type, its data and a checksum. */
function isWholePng(file: Buffer): boolean {
  for (let at = 8; at + 12 <= file.length;) {
    const end = at + 8 + file.readUInt32BE(at);
    if (end + 4 > file.length || crc32(file.subarray(at + 4, end)) !== file.readUInt32BE(end)) return false;
    if (file.toString("latin1", at + 4, at + 8) === "IEND") return true;
    at = end + 4;
  }
  return false;
}

/** The end mark must follow the start of the scan, since a thumbnail in an earlier segment has one too. */
function isWholeJpeg(file: Buffer): boolean {
  for (let at = 2; at >= 0 && at + 4 <= file.length;) {
    if (file[at + 1] === 0xda) return file.includes("ffd9", at, "hex");
    at = file.indexOf(0xff, file[at + 1] === 0xff ? at + 1 : at + 2 + file.readUInt16BE(at + 2));
  }
  return false;
}

/** Whether an image or a document of the type reaches its end. A header says nothing of an upload that was cut short. */
export function isWhole(mediaType: string, bytes: Uint8Array): boolean {
  const file = viewOf(bytes);
  if (mediaType === "image/png") return isWholePng(file);
  if (mediaType === "image/jpeg") return isWholeJpeg(file);
  if (mediaType === "image/gif") return file.subarray(-16).includes("003b", 0, "hex");
  if (mediaType === "image/webp") return file.length >= 8 && file.length >= 8 + file.readUInt32LE(4);
  if (mediaType === PDF)
    return file.subarray(0, 1024).includes("%PDF-") && file.subarray(-4096).includes("%%EOF");
  // Word and Excel files are zip archives, which end with a directory, or in the old format whole sectors.
  if (mediaType.includes("openxmlformats")) return file.lastIndexOf("PK\x05\x06") > 0;
  return file.toString("hex", 0, 4) === "d0cf11e0" && file.length % 512 === 0;
}
