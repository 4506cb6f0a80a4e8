import type { Download } from "../../model/api.js";
import { KEPT_FOLDER } from "../../model/attachments.js";
import { isForCustomer } from "../../model/customer-view.js";
import type { AttachmentActions } from "../../model/lambda-calls.js";
import { turnWithResponseId } from "../shared/turns.js";
import { unpackItem } from "../shared/gzip.js";
import { turnPrefix } from "./keys.js";
import { fileIdsIn } from "./objects.js";
import { presignDownload } from "./presign.js";

type UrlRequest = AttachmentActions["urls"]["input"];

async function downloadsOf(
  { meta, forCustomer }: UrlRequest,
  responseId: string,
  ids: string[],
): Promise<Download[]> {
  const turn = await turnWithResponseId(meta, responseId);
  if (!turn || (forCustomer && !isForCustomer(turn))) return [];
  const named = unpackItem(turn).attachments?.filter(({ notKept }) => !notKept) ?? [];
  if (named.length === 0) return [];
  // An append cannot look in the bucket, so a turn can name a file that was never uploaded for it.
  const kept = await fileIdsIn(KEPT_FOLDER, meta, responseId);
  const files = kept.flatMap((id) => (ids.includes(id) && named.find((file) => file.id === id)) || []);
  const prefix = turnPrefix(KEPT_FOLDER, meta, responseId);
  return Promise.all(
    files.map(async (file) => ({
      responseId,
      id: file.id,
      ...(await presignDownload(prefix + file.id, file)),
    })),
  );
}

/** For those of `files` that a turn of the conversation names and the bucket holds. */
export async function downloadsFor(request: UrlRequest): Promise<Download[]> {
  const { files } = request;
  const idsOf = (responseId: string): string[] =>
    files.filter((file) => file.responseId === responseId).map(({ id }) => id);
  const responseIds = [...new Set(files.map(({ responseId }) => responseId))];
  return (await Promise.all(responseIds.map((id) => downloadsOf(request, id, idsOf(id))))).flat();
}
