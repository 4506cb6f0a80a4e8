// S3 checks a URL only as a request starts, so an upload can end after its session has. Uploads therefore
// land in a folder that nothing serves, and are moved into place only for a session that is still live.

import { CopyObjectCommand } from "@aws-sdk/client-s3";
import type { Upload } from "../../model/api.js";
import { KEPT_FOLDER, STAGED_FOLDER, UNKNOWN_TYPE } from "../../model/attachments.js";
import { CLEARED_ON_THE_WAY } from "../../model/errors.js";
import type { MetaItem } from "../../model/items.js";
import type { StoreRequest } from "../../model/lambda-calls.js";
import { isLive, whyNotLive } from "../../model/session.js";
import { Refusal } from "../shared/refusal.js";
import { readMeta } from "../shared/sessions-table.js";
import { wantedFiles, whyRefused } from "./admission.js";
import { BUCKET, deleteObjects, s3 } from "./bucket.js";
import { turnPrefix } from "./keys.js";
import { fileIdsIn, purgeFiles } from "./objects.js";
import { presignUpload } from "./presign.js";

/**
 * The session's META. If the session has ended, or was cleared since `earlier`, deletes its
 * leftover uploads and refuses.
 */
async function liveMeta(sessionId: string, earlier?: MetaItem): Promise<MetaItem> {
  const meta = await readMeta(sessionId);
  const live = isLive(meta, Date.now()) ? meta : undefined;
  if (live && live.generation === (earlier ?? live).generation) return live;
  await purgeFiles(sessionId);
  throw new Refusal(live ? CLEARED_ON_THE_WAY : whyNotLive(meta));
}

async function copy(from: string, to: string): Promise<void> {
  const headers = { MetadataDirective: "REPLACE", ContentType: UNKNOWN_TYPE } as const;
  await s3
    .send(new CopyObjectCommand({ Bucket: BUCKET, CopySource: `${BUCKET}/${from}`, Key: to, ...headers }))
    .catch((error: unknown) => {
      // A redelivery has just moved the object, or a removal has deleted it.
      if (!(error instanceof Error && error.name === "NoSuchKey")) throw error;
    });
}

async function moveIntoPlace(meta: MetaItem, request: StoreRequest, ids: string[]): Promise<void> {
  const staged = turnPrefix(STAGED_FOLDER, meta, request.responseId);
  const kept = turnPrefix(KEPT_FOLDER, meta, request.responseId);
  await Promise.all(ids.map((id) => copy(staged + id, kept + id)));
  // Checks again after the copy. A redaction, a rewind or a clear that ran before the copy could
  // not delete the new object, and one that runs after this check will.
  const wanted = await wantedFiles(await liveMeta(meta.session_id, meta), request);
  const unwanted = ids.filter((id) => !wanted.some((file) => file.id === id));
  await deleteObjects([...ids.map((id) => staged + id), ...unwanted.map((id) => kept + id)]);
}

/** Moves what has been uploaded into place, and gives an upload for each file that is still missing. */
export async function storeFiles(request: StoreRequest): Promise<Upload[]> {
  const { sessionId, responseId, files } = request;
  const meta = await liveMeta(sessionId);
  // An upload that finished after a clear is left under the old generation's prefix.
  if (meta.cleared_at) await purgeFiles(sessionId);
  const refusal = whyRefused(meta, request);
  if (refusal) throw new Refusal(refusal);

  const arrived = (await fileIdsIn(STAGED_FOLDER, meta, responseId)).filter((id) =>
    files.some((file) => file.id === id),
  );
  if (arrived.length > 0) await moveIntoPlace(meta, request, arrived);

  const [wanted, kept] = await Promise.all([
    wantedFiles(meta, request),
    fileIdsIn(KEPT_FOLDER, meta, responseId),
  ]);
  const missing = new Map(wanted.filter(({ id }) => !kept.includes(id)).map((file) => [file.id, file]));
  const staged = turnPrefix(STAGED_FOLDER, meta, responseId);
  return Promise.all([...missing.values()].map((file) => presignUpload(staged + file.id, file)));
}
