import { isSessionGone } from "../../client/errors.js";
import type { MemoryClient, SessionExport } from "../../client/index.js";
import { fileLines, filesOf, withFilesExported } from "../../model/export-file.js";
import { counted, shownId, warn } from "../terminal.js";

/**
 * Fetches the files of one session for its export: each file once, and one turn's files at a time.
 */
export class SessionFiles {
  readonly #exported: string[] = [];

  constructor(
    private readonly memory: MemoryClient,
    private readonly sessionId: string,
  ) {}

  async *linesFor({ turns }: SessionExport): AsyncGenerator<object> {
    for (const turn of turns) {
      const files = filesOf(turn).filter(({ id }) => !this.#exported.includes(id));
      const fetched = await this.memory
        .downloadFiles({ sessionId: this.sessionId, files })
        .catch((error: unknown) => {
          // An expired session is still exported, but nobody gets its files.
          if (isSessionGone(error)) return [];
          throw error;
        });
      for (const [index, { id }] of files.entries()) {
        const bytes = fetched[index];
        if (!bytes || this.#exported.includes(id)) continue;
        this.#exported.push(id);
        yield* fileLines(id, Buffer.from(bytes).toString("base64"));
      }
    }
  }

  /** The item, with each file that `linesFor` could not fetch marked as MISSING. Warns of those. */
  marked(item: SessionExport): SessionExport {
    const missing = item.turns.flatMap(filesOf).filter(({ id }) => !this.#exported.includes(id));
    if (missing.length > 0) {
      warn(
        `note: The export lacks ${counted(missing.length, "file")} of session ${shownId(this.sessionId)}, expired or removed.`,
      );
    }
    return { ...item, turns: item.turns.map((turn) => withFilesExported(turn, this.#exported)) };
  }
}
