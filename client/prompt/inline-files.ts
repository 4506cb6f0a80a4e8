// Finds the files inside a message. Each API nests and names them in its own way, but all have a part whose
// kind says "file" or the like, and below it one field with bytes, base64 or a URL.

import { unescape } from "node:querystring";
import { typeInBytes } from "../attachments/contents.js";
import { documentTypeOf } from "../attachments/endings.js";
import type { NewFile } from "../attachments/files.js";
import { isRecord } from "../json.js";
import { type Fields, FileReference, type FileSpelling, mapFields } from "./native-json.js";

const MEDIA = /image|audio|video|file|document|media|inlineData|screenshot/i;
/** The fields that hold a file's data, or an object that does. */
const HOLDER =
  /^(bytes|data|base64|source|s3Location|uri|file_data|(\w+_)?url|image|file|document|video|(input_)?audio|inlineData|result|output)$/;
/** The fields that lead from a message to its parts. */
const CONTAINER = /^(content|toolResult|output)$/;
const DATA_URL = /^data:([^,;]*)[^,]*?(;base64)?,/i;
const OTHER_URL = /^[a-z][a-z\d+.-]*:/i;
const NOT_BASE64 = /[^\w+/=\s-]/;

interface Found {
  readonly path: readonly string[];
  readonly data: string | Uint8Array;
  /** The fields beside the data and above it. */
  readonly labels: Fields;
}

interface InlineFile extends NewFile, Pick<Found, "path"> {
  readonly as: FileSpelling;
  /** An API would refuse the part as it is. */
  readonly isMislabelled: boolean;
}

/** Converse names a part by its key, and the others by its `type`. */
export function kindOf(part: Fields): string {
  if (typeof part.type === "string") return part.type;
  return Object.keys(part).find((key) => part[key] !== undefined) ?? "";
}

export function isGeneratedImage({ type, name }: Fields): boolean {
  return (type === "hosted_tool_call" ? name : type) === "image_generation_call";
}

export function isFilePart(part: Fields): boolean {
  return MEDIA.test(kindOf(part)) && !/call|result|use/i.test(kindOf(part));
}

function find(fields: Fields, path: string[] = [], above: Fields = {}): Found | undefined {
  // A document that is given as text stays in its message, where it is masked.
  if (fields.type === "text" || typeof fields.text === "string" || path.length > 3) return undefined;
  const labels = { ...above, ...fields, ...(isRecord(fields.metadata) && fields.metadata) };
  for (const [key, value] of Object.entries(fields).filter(([name]) => HOLDER.test(name))) {
    const data =
      value instanceof URL ? value.href : value instanceof ArrayBuffer ? new Uint8Array(value) : value;
    if (typeof data === "string" || data instanceof Uint8Array) return { path: [...path, key], data, labels };
    const inner = isRecord(data) ? find(data, [...path, key], labels) : undefined;
    if (inner) return inner;
  }
  return undefined;
}

function dataIn(part: Fields): Found | undefined {
  return isFilePart(part) || isGeneratedImage(part) ? find(part) : undefined;
}

/** The address of a file that is somewhere else. Nothing here ever fetches one. */
export function linkIn(part: Fields): string | undefined {
  const data = dataIn(part)?.data;
  return typeof data === "string" && OTHER_URL.test(data) && !DATA_URL.test(data) ? data : undefined;
}

function read({ data, path }: Found): { bytes: Uint8Array; as: FileSpelling; type?: string } | undefined {
  if (typeof data !== "string") return { bytes: data, as: "bytes" };
  const [head, type, isBase64] = DATA_URL.exec(data) ?? [];
  if (head) {
    const bytes = Buffer.from(unescape(data.slice(head.length)), isBase64 ? "base64" : "utf8");
    return { bytes, as: "url", type };
  }
  const isOther = path.some((key) => key.endsWith("url")) || NOT_BASE64.test(data);
  return isOther ? undefined : { bytes: Buffer.from(data, "base64"), as: "base64" };
}

function firstText(...values: unknown[]): string | undefined {
  return values.find((value): value is string => typeof value === "string" && value !== "");
}

/** Converse and OpenAI's audio give a word such as "png". */
function typeOfFormat(kind: string, format: unknown): string | undefined {
  if (typeof format !== "string") return undefined;
  const family = /image|audio|video/.exec(kind)?.[0];
  return family ? `${family}/${format}` : documentTypeOf(format);
}

/** A data URL is written afresh under the true type, but a label is not, and an image's part is not a document's. */
function isMislabelled(bytes: Uint8Array, label: string | undefined, claimed: string | undefined): boolean {
  const type = typeInBytes(bytes);
  if (!type || !claimed) return false;
  if (/^image\//i.test(claimed) !== type.startsWith("image/")) return true;
  return label !== undefined && label !== type && !label.endsWith("*");
}

/** Undefined unless the part holds at least one byte of a file. */
export function inlineFileIn(part: Fields): InlineFile | undefined {
  const found = dataIn(part);
  const data = found && read(found);
  if (!found || !data?.bytes.length) return undefined;
  const { mediaType, media_type, mimeType, mime_type, format, filename, name, title } = found.labels;
  const label = firstText(mediaType, media_type, mimeType, mime_type, typeOfFormat(kindOf(part), format));
  const claimed = firstText(label, data.type);
  return {
    ...data,
    path: found.path,
    mediaType: claimed,
    name: isGeneratedImage(part) ? undefined : firstText(filename, name, title),
    isMislabelled: isMislabelled(data.bytes, label, claimed),
  };
}

function withValueAt(fields: Fields, [key = "", ...rest]: readonly string[], value: unknown): Fields {
  return { ...fields, [key]: rest.length > 0 ? withValueAt(fields[key] as Fields, rest, value) : value };
}

/**
 * Gives a message's files, and the message with a reference in place of each one's data.
 * A message that mislabels one is not given back, so that prompts spell its files afresh.
 * In a reply, what a provider's own tool found is the model's working, and stays where it is.
 */
export function takeFiles(message: Fields, isReply: boolean): { files: NewFile[]; message?: Fields } {
  const files: InlineFile[] = [];
  const visit = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(visit);
    if (!isRecord(value) || (isReply && /result/i.test(kindOf(value)))) return value;
    const file = value === message ? undefined : inlineFileIn(value);
    if (file) return withValueAt(value, file.path, new FileReference(files.push(file) - 1, file.as));
    // The AI SDK puts a tool's parts under `value`, where it otherwise has the tool's own JSON.
    const leadsToParts = (key: string): boolean =>
      CONTAINER.test(key) || (key === "value" && value.type === "content");
    return mapFields(value, (field, key) => (leadsToParts(key) ? visit(field) : field));
  };
  const left = visit(message) as Fields;
  if (!isReply && files.some((file) => file.isMislabelled)) return { files };
  return { files, message: files.length > 0 ? left : message };
}
