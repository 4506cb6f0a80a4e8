// A customer's files are too large for a request, so `beginExchange` takes two calls. The first
// stores the message, stops where the client would store the files, and returns upload URLs. The
// caller uploads. The second call begins the same message again, and finds the files there.

import { checkFiles } from "../../client/attachments/files.js";
import { unstored } from "../../client/attachments/held.js";
import { type FileTarget, UPLOAD_ROUNDS } from "../../client/attachments/requests.js";
import { type Link, owned } from "../../client/chat/link.js";
import { ignoreOutage } from "../../client/errors.js";
import type { AttachmentInput, NewFileInput, Upload } from "../../model/api.js";
import { bytesIn } from "./input.js";
import type { Uploading } from "./token.js";

/** The bucket may have ten large files to move into place. */
const STORE_MS = 10_000;

/** Ends a `begin` whose message is stored. */
export class UploadsWanted extends Error {
  constructor(
    readonly uploads: readonly Upload[],
    readonly uploading: Uploading,
  ) {
    super();
  }
}

/**
 * A record of each file, with its `head` (its first bytes) in place of its bytes. The head shows
 * the file's type, and having bytes tells the client that the file is still to be stored.
 */
export function recordsOf(files: readonly NewFileInput[]): AttachmentInput[] {
  const heads = files.map(({ head, mediaType, name }) => ({
    bytes: head ? bytesIn("An attachment's head", head) : new Uint8Array(1),
    mediaType,
    name,
  }));
  return checkFiles(heads).map(({ record, bytes }, at) => {
    const { id, size } = files[at] as NewFileInput;
    return unstored({ record: { ...record, id, size }, bytes });
  });
}

/**
 * A stand-in for the client's `AttachmentStore.store`, for one message. `earlier` comes from the
 * previous call, if any.
 */
export async function storeFor(
  link: Link,
  responseId: string,
  files: readonly NewFileInput[],
  earlier: Uploading | undefined,
): Promise<Link["files"]["store"]> {
  const { transport, session, signal } = link;
  const declared = files.map(({ id, size }) => ({ id, size }));
  const missingSince = (begunAt: FileTarget["begunAt"]): Promise<readonly Upload[] | undefined> => {
    const input = { ...owned(session), responseId, begunAt, files: declared };
    return transport
      .retrying(STORE_MS, signal, (deadline) => transport.once("storeAttachments", input, deadline))
      .catch(ignoreOutage);
  };
  // Checked before the message is stored again. Otherwise an erasure or a clear during the upload
  // would be undone.
  const stillMissing = earlier && (await missingSince(earlier.begunAt));

  return async (target) => {
    const { begunAt, rounds } = earlier ?? { begunAt: target.begunAt, rounds: 0 };
    const uploads = earlier ? stillMissing : await missingSince(begunAt);
    if (uploads?.length && rounds < UPLOAD_ROUNDS)
      throw new UploadsWanted(uploads, { begunAt, rounds: rounds + 1 });
    return new Set((uploads ?? files).map(({ id }) => id));
  };
}
