import { appendFileSync, renameSync, statSync } from "node:fs";
import type { Log } from "../local/types.js";

const MAX_BYTES = 5 * 1024 * 1024;

/** Appends to `path`. A full file replaces `path.1`, so the log never takes more than twice `maxBytes`. */
export function logToFile(path: string, maxBytes = MAX_BYTES): Log {
  return (source, line) => {
    const entry = `${new Date().toISOString()} ${source} ${line}\n`;
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      if (size > 0 && size + Buffer.byteLength(entry) > maxBytes) renameSync(path, `${path}.1`);
      appendFileSync(path, entry, { mode: 0o600 });
    } catch {
      // A log that cannot be written must not fail the request that wrote to it.
      process.stderr.write(entry);
    }
  };
}
