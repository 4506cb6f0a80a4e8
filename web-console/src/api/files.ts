// The API gives short-lived URLs, and the bytes go straight between the browser and the bucket.

import type { FileInput, Upload } from "../../../model/api.js";
import { MAX_FILE_BYTES } from "../../../model/attachments.js";
import { request } from "./amplify.js";
import { ApiError, ExplainedError, unreachable } from "./errors.js";

/** A file of a stored turn. */
export interface FileRef {
  readonly sessionId: string;
  readonly responseId: string;
  readonly id: string;
}

const WAIT_MS = 35_000;
/** A transfer that is slower than this counts as lost. */
const SLOWEST_BYTES_PER_MS = 25;

const refused = (): Error => new ExplainedError("The file store refused that. Try again.");

/** Gives the answer's body, or undefined if there is no such object. */
async function transfer(url: string, size: number, init?: RequestInit): Promise<Blob | undefined> {
  const lost = (): never => {
    throw unreachable();
  };
  const signal = AbortSignal.timeout(WAIT_MS + Math.ceil(size / SLOWEST_BYTES_PER_MS));
  const response = await fetch(url, { ...init, signal }).catch(lost);
  if (response.status === 404) return undefined;
  if (!response.ok) throw response.status >= 500 ? new ApiError("Unavailable") : refused();
  return response.blob().catch(lost);
}

/** Undefined if the file is no longer stored. */
export async function urlOf({ sessionId, responseId, id }: FileRef): Promise<string | undefined> {
  const [download] = await request("attachmentUrls", { sessionId, files: [{ responseId, id }] });
  return download?.url;
}

/** Undefined if the file is no longer stored. */
export async function download(file: FileRef, size = MAX_FILE_BYTES): Promise<Blob | undefined> {
  const url = await urlOf(file);
  return url === undefined ? undefined : transfer(url, size);
}

/** Uploads those of a reply's files that the bucket lacks, so a retry goes on from where it stopped. */
export async function uploadFiles(
  reply: { sessionId: string; responseId: string },
  files: readonly FileInput[],
  bytesOf: (id: string) => Promise<Blob>,
): Promise<void> {
  const input = { ...reply, files: files.map(({ id, size }) => ({ id, size })) };
  // One at a time, each with a new URL, since a URL can run out while it waits its turn.
  const next = async (): Promise<Upload | undefined> => (await request("storeAttachments", { input }))[0];
  const sent = new Set<string>();
  for (let upload = await next(); upload; upload = await next()) {
    if (sent.has(upload.id)) throw refused();
    sent.add(upload.id);
    const body = await bytesOf(upload.id);
    const headers = Object.fromEntries(upload.headers.map(({ name, value }) => [name, value]));
    await transfer(upload.url, body.size, { method: "PUT", headers, body });
  }
}
