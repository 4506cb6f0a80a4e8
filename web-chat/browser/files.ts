// A file, from the customer's choice of it to the bucket.

import { MAX_FILE_BYTES, MAX_FILE_NAME_LENGTH, MAX_FILES_PER_TURN } from "../../model/attachments.js";
import type { Upload } from "../../model/api.js";
import { ChatError } from "./errors.js";

/** More than a model looks at, and enough for an agent to read a label. */
const MAX_PIXELS = 3_000_000;
const MAX_PHOTO_BYTES = 1_500_000;
/** A GIF is left out, since shrinking would keep only its first frame. */
const PHOTO = /^image\/(jpeg|png|webp|heic|heif|avif)$/;
const UPLOAD_MS = 300_000;

export async function sha256(data: Blob): Promise<string> {
  const digest = await crypto.subtle.digest("SHA-256", await data.arrayBuffer());
  return Array.from(new Uint8Array(digest), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** A large photo passes, because it will be shrunk. */
export function checkFiles(files: readonly File[]): void {
  if (files.length > MAX_FILES_PER_TURN)
    throw new ChatError("tooManyFiles", `A message may have ${MAX_FILES_PER_TURN} files.`);
  if (files.some(({ size }) => size === 0)) throw new ChatError("emptyFile", "A file is empty.");
  if (files.some(({ size, type }) => size > MAX_FILE_BYTES && !PHOTO.test(type)))
    throw new ChatError("fileTooLarge", `A file may have ${MAX_FILE_BYTES} bytes.`);
}

export function nameOf({ name }: File): string {
  // The end is kept, since it says what kind of file this is.
  return name.slice(-MAX_FILE_NAME_LENGTH).replace(/\p{Cs}/gu, "");
}

/** A large photo as a smaller, upright JPEG. Any other file, and one that the browser cannot read, as it is. */
export async function shrunk(file: File): Promise<File> {
  const picture = PHOTO.test(file.type) && (await createImageBitmap(file).catch(() => undefined));
  if (!picture) return file;
  try {
    const scale = Math.min(1, Math.sqrt(MAX_PIXELS / (picture.width * picture.height)));
    if (scale === 1 && file.size <= MAX_PHOTO_BYTES) return file;
    const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale));
    const context = canvas.getContext("2d");
    if (!context) return file;
    // JPEG has no transparency, and would make it black.
    context.fillStyle = "white";
    context.fillRect(0, 0, canvas.width, canvas.height);
    context.imageSmoothingQuality = "high";
    context.drawImage(picture, 0, 0, canvas.width, canvas.height);
    const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.85 });
    return new File([jpeg], file.name.replace(/(\.\w+)?$/, ".jpg"), { type: jpeg.type });
  } finally {
    picture.close();
  }
}

export async function put({ url, headers }: Upload, body: Blob): Promise<void> {
  const response = await fetch(url, {
    method: "PUT",
    headers: headers.map(({ name, value }): [string, string] => [name, value]),
    body,
    signal: AbortSignal.timeout(UPLOAD_MS),
  });
  if (!response.ok) throw new ChatError("unavailable", `The bucket answered ${response.status}.`);
}
