// Many files take two calls of the API to store and one to fetch, and a request to the bucket for each.

import type { Download, FileRefInput, StoreAttachmentsInput, Upload } from "../../model/api.js";
import { MAX_URLS_AT_ONCE } from "../../model/attachments.js";
import type { ResultOf } from "../../model/documents.js";
import { unavailable } from "../../model/errors.js";
import type { Transport } from "../api/transport.js";
import type { InputOf } from "../api/wire.js";
import { within } from "../deadline.js";
import { ignoreOutage, MemoryError } from "../errors.js";
import type { FileOwner } from "./cache.js";
import { get, put } from "./transfer.js";

export type FileTarget = Omit<StoreAttachmentsInput, "files">;
/** By each file's id. */
export type FileBytes = ReadonlyMap<string, Uint8Array>;
export type Bytes = Uint8Array | undefined;

interface Link {
  readonly transport: Transport;
  /** How soon an API that does not answer counts as down. Everything else may take the client's `timeoutMs`. */
  readonly firstAnswerMs?: number;
  /** How long the uploads may take, up to `timeoutMs`. */
  readonly uploadMs?: number;
  readonly signal?: AbortSignal;
}

export const UPLOAD_ROUNDS = 3;

function ask<Field extends "storeAttachments" | "attachmentUrls">(
  { transport, firstAnswerMs = transport.timeoutMs, signal }: Link,
  field: Field,
  args: InputOf<Field> & FileOwner,
): Promise<ResultOf<Field>> {
  return transport.traced(field, args.sessionId, "TURN", () =>
    transport.retrying(firstAnswerMs, signal, (deadline) => transport.once(field, args, deadline)),
  );
}

/** Takes each file's id out of `missing` once it is stored, so that a failure leaves the rest there. */
export async function upload(
  link: Link,
  target: FileTarget,
  files: FileBytes,
  missing = new Set(files.keys()),
): Promise<void> {
  const { transport, signal } = link;
  const store = async (through: Link): Promise<readonly Upload[]> => {
    const declared = [...missing].map((id) => ({ id, size: files.get(id)?.byteLength ?? 0 }));
    const uploads = await ask(through, "storeAttachments", { ...target, files: declared });
    for (const { id } of declared) if (!uploads.some((each) => each.id === id)) missing.delete(id);
    return uploads;
  };
  let failure = new MemoryError(unavailable("an upload did not arrive"));
  const send = async (each: Upload, ms: number): Promise<void> => {
    const bytes = files.get(each.id) ?? new Uint8Array();
    await within(ms, signal, (deadline) => put(each, bytes, deadline)).catch((error: unknown) => {
      ignoreOutage(error);
      failure = error as MemoryError;
    });
  };

  let uploads = missing.size > 0 ? await store(link) : [];
  const end = Date.now() + Math.min(link.uploadMs ?? Infinity, transport.timeoutMs);
  for (let round = 0; uploads.length > 0; round++) {
    if (round === UPLOAD_ROUNDS || Date.now() >= end) throw failure;
    await Promise.all(uploads.map((each) => send(each, end - Date.now())));
    // Even after a failure: this keeps those that arrived, or deletes them if the session has been erased.
    uploads = await store({ transport, signal });
  }
}

/** A promise for each file, so that one can fail alone. */
export function download(link: Link, owner: FileOwner, files: readonly FileRefInput[]): Promise<Bytes>[] {
  const { transport, signal } = link;
  const { sessionId, customerId, asGuest } = owner;
  const refs = files.map(({ responseId, id }) => ({ responseId, id }));
  const pages: Promise<readonly Download[]>[] = [];
  return refs.map(async ({ responseId, id }, index) => {
    const page = Math.floor(index / MAX_URLS_AT_ONCE);
    const asked = refs.slice(page * MAX_URLS_AT_ONCE, (page + 1) * MAX_URLS_AT_ONCE);
    const urls = (pages[page] ??= ask(link, "attachmentUrls", {
      sessionId,
      customerId,
      asGuest,
      files: asked,
    }));
    const found = (await urls).find((each) => each.responseId === responseId && each.id === id);
    return found && transport.retrying(transport.timeoutMs, signal, (deadline) => get(found, deadline));
  });
}
