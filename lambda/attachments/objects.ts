// Finds and deletes the objects of a turn or a session.

import type { MetaItem } from "../../model/items.js";
import { isLive } from "../../model/session.js";
import { readMeta } from "../shared/sessions-table.js";
import { deleteObjects, keysUnder } from "./bucket.js";
import { fileIdIn, type Folder, FOLDERS, generationIn, sessionPrefix, turnPrefix } from "./keys.js";

export async function fileIdsIn(folder: Folder, meta: MetaItem, responseId: string): Promise<string[]> {
  const ids: string[] = [];
  for await (const keys of keysUnder(turnPrefix(folder, meta, responseId))) ids.push(...keys.map(fileIdIn));
  return ids;
}

/**
 * Deletes every file that was uploaded under a response id, whether or not its turn named it,
 * except `spared`.
 */
export async function deleteFilesOf(
  meta: MetaItem,
  responseId: string,
  spared: readonly { readonly id: string }[] = [],
): Promise<void> {
  for (const folder of FOLDERS) {
    for await (const keys of keysUnder(turnPrefix(folder, meta, responseId))) {
      await deleteObjects(keys.filter((key) => !spared.some(({ id }) => id === fileIdIn(key))));
    }
  }
}

/**
 * Deletes a session's files, except those of a live META's current generation. META is read after
 * each page, for the reason given in `deadKeys`.
 */
export async function purgeFiles(sessionId: string, deadline?: AbortSignal): Promise<void> {
  for (const folder of FOLDERS) {
    for await (const keys of keysUnder(sessionPrefix(folder, sessionId))) {
      deadline?.throwIfAborted();
      const meta = await readMeta(sessionId);
      const firstLive = isLive(meta, Date.now()) ? meta.generation : Infinity;
      await deleteObjects(keys.filter((key) => generationIn(key) < firstLive));
    }
  }
}
