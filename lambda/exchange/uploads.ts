// A customer's files are too large for a request, so the caller uploads them. The client stores the message and then
// asks for its files to be stored. That is where the first call stops, and the second begins the message again.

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

/** It holds the file's head, which tells its type, and tells the client that it is still to be stored. */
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

/** Gives what takes the place of `AttachmentStore.store` for one message. `earlier` is from the call before. */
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
  // Ahead of the message, which would otherwise come back after an erasure or a clear during the upload.
  const stillMissing = earlier && (await missingSince(earlier.begunAt));

  return async (target) => {
    const { begunAt, rounds } = earlier ?? { begunAt: target.begunAt, rounds: 0 };
    const uploads = earlier ? stillMissing : await missingSince(begunAt);
    if (uploads?.length && rounds < UPLOAD_ROUNDS)
      throw new UploadsWanted(uploads, { begunAt, rounds: rounds + 1 });
    return new Set((uploads ?? files).map(({ id }) => id));
  };
}
