// Stores and fetches the files of turns. The session must be live, since `store` is refused as an append would be.

import type { FileRefInput } from "../../model/api.js";
import type { IamField } from "../../model/operations.js";
import { DEFAULT_DEADLINE_MS } from "../../model/location.js";
import type { Transport } from "../api/transport.js";
import type { FieldCall } from "../api/wire.js";
import { within } from "../deadline.js";
import { ignoreOutage } from "../errors.js";
import type { CallOptions, MemoryClientOptions } from "../options.js";
import { wholeNumber } from "../whole-number.js";
import { FileCache, type FileOwner, keyOf } from "./cache.js";
import { type Bytes, download, type FileBytes, type FileTarget, upload } from "./requests.js";

const DEFAULT_CACHE_BYTES = 64 * 1024 * 1024;
/** The slowest upload that a chat waits for: 1 MB a second. */
const MIN_BYTES_PER_MS = 1000;
const REMOVALS: IamField[] = ["eraseCustomer", "eraseSession", "clearSession", "redactTurn", "rewindSession"];

export class AttachmentStore {
  readonly #transport: Transport;
  readonly #cache: FileCache;
  /** Downloads under way, which a second exchange joins. */
  readonly #fetching = new Map<string, Promise<Bytes>>();
  /** How long a chat waits for the API's first answer, and for downloads. */
  readonly #deadlineMs: number;

  constructor(transport: Transport, options: MemoryClientOptions) {
    this.#transport = transport;
    this.#cache = new FileCache(wholeNumber("fileCacheBytes", options.fileCacheBytes ?? DEFAULT_CACHE_BYTES));
    this.#deadlineMs = options.deadlineMs ?? DEFAULT_DEADLINE_MS;
  }

  /** Takes each file's bytes by its id, and gives the ids of those that an outage kept out. */
  async store(target: FileTarget, files: FileBytes, signal?: AbortSignal): Promise<Set<string>> {
    const remember = this.#cache.writer(target);
    const missing = new Set(files.keys());
    const size = [...files.values()].reduce((sum, bytes) => sum + bytes.byteLength, 0);
    const uploadMs = this.#deadlineMs + Math.ceil(size / MIN_BYTES_PER_MS);
    const link = { transport: this.#transport, firstAnswerMs: this.#deadlineMs, uploadMs, signal };
    await upload(link, target, files, missing).catch(ignoreOutage);
    for (const [id, bytes] of files) if (!missing.has(id)) remember(id, bytes);
    return missing;
  }

  /**
   * The bytes of each file, in order, or undefined for one that is gone or that an outage hides. Ask only for
   * files that a context names: the cache does not know of other processes' removals. Do not change the bytes.
   */
  async fetch(
    owner: FileOwner,
    files: readonly FileRefInput[],
    { signal, isDown }: CallOptions & { isDown?: boolean } = {},
  ): Promise<Bytes[]> {
    signal?.throwIfAborted();
    const cached = files.map(({ id }) => this.#cache.read(owner, id));
    const isNew = ({ id }: FileRefInput, index: number): boolean =>
      !cached[index] &&
      !this.#fetching.has(keyOf(owner, id)) &&
      files.findIndex((file) => file.id === id) === index;
    if (!isDown) this.#startFetching(owner, files.filter(isNew));
    const arrived = [...cached];
    const arrivals = files.map(async ({ id }, index) => {
      arrived[index] ??= await this.#fetching.get(keyOf(owner, id));
    });
    // A download that is late goes on, and is in the cache for the next exchange.
    await within(this.#deadlineMs, signal, () => Promise.all(arrivals)).catch(ignoreOutage);
    return [...arrived];
  }

  /** To follow each call of the API. A removal that failed may still have happened. */
  keepUp({ field, args }: FieldCall): void {
    if (REMOVALS.includes(field)) this.#cache.forget((args as Partial<FileOwner>).sessionId);
  }

  /** With no caller's signal, since other exchanges may come to wait for the same files. */
  #startFetching(owner: FileOwner, files: readonly FileRefInput[]): void {
    const remember = this.#cache.writer(owner);
    const downloads = download({ transport: this.#transport, firstAnswerMs: this.#deadlineMs }, owner, files);
    files.forEach(({ id }, index) => {
      const key = keyOf(owner, id);
      const fetching = async (): Promise<Bytes> => {
        const bytes = await downloads[index]?.catch(ignoreOutage);
        if (bytes) remember(id, bytes);
        return bytes;
      };
      this.#fetching.set(
        key,
        fetching().finally(() => this.#fetching.delete(key)),
      );
    });
  }
}
