// Fetches the files that a prompt will show, and keeps their URLs for the caller.

import type { FileOwner } from "../../client/attachments/cache.js";
import type { Bytes } from "../../client/attachments/requests.js";
import { get } from "../../client/attachments/transfer.js";
import type { Link } from "../../client/chat/link.js";
import { ignoreOutage } from "../../client/errors.js";
import { Job } from "../../client/outage/job.js";
import type { Download, FileRefInput } from "../../model/api.js";
import { MAX_URLS_AT_ONCE } from "../../model/attachments.js";
import { setting } from "../shared/settings.js";

/**
 * An earlier URL is used only if it stays valid this long, since the caller must fetch the file
 * too.
 */
const MIN_LIFE_MS = 45_000;
const BUCKET_ORIGIN = URL.parse(process.env.AWS_ENDPOINT_URL_S3 ?? setting("FILES_ORIGIN"))?.origin;

export function keyOf({ responseId, id }: Partial<FileRefInput>): string {
  return JSON.stringify([responseId, id]);
}

/** Earlier URLs come back from the caller, so one is followed only if it leads to the bucket. */
function isUsable({ url, expiresAt }: Download): boolean {
  return URL.parse(url)?.origin === BUCKET_ORIGIN && Date.parse(expiresAt) > Date.now() + MIN_LIFE_MS;
}

export class Downloads {
  readonly #link: Link;
  readonly #earlier: readonly Download[];
  found: readonly Download[] = [];

  /**
   * `earlier` are the last prompt's URLs. They are used when the API gives none, so a photo stays
   * in the prompt through an outage.
   */
  constructor(link: Link, earlier: readonly Download[]) {
    this.#link = link;
    this.#earlier = earlier;
  }

  of(file: Partial<FileRefInput>): Download | undefined {
    return this.found.find((each) => keyOf(each) === keyOf(file));
  }

  /** Stands in for the client's `AttachmentStore.fetch`. */
  async fetch(owner: FileOwner, files: readonly FileRefInput[]): Promise<Bytes[]> {
    if (files.length === 0) return [];
    const { transport, deadlineMs, signal } = this.#link;
    const newest = files.slice(-MAX_URLS_AT_ONCE).map(({ responseId, id }) => ({ responseId, id }));
    const fresh = await new Job(this.#link).ask("attachmentUrls", { ...owner, files: newest });
    this.found = fresh ?? this.#earlier.filter(isUsable);
    return Promise.all(
      files.map(async (file) => {
        const download = this.of(file);
        return (
          download &&
          transport.retrying(deadlineMs, signal, (deadline) => get(download, deadline)).catch(ignoreOutage)
        );
      }),
    );
  }
}
