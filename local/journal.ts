import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { writePrivateJson } from "./data-folder.js";
import { LocalStackError } from "./errors.js";

/**
 * Keeps queued messages on disk: a file for each, named by its position, so that deleting one
 * leaves no text behind.
 */
export class Journal<Message> {
  readonly #root: string;
  #last = 0;

  constructor(root: string) {
    this.#root = root;
  }

  /** The queue's files, oldest first. Call it before adding anything to that queue. */
  open(queueName: string): string[] {
    const folder = join(this.#root, queueName);
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    const names = readdirSync(folder).sort();
    // What a crash left half written was never acknowledged.
    for (const name of names) if (name.endsWith(".tmp")) this.remove(join(folder, name));
    const kept = names.filter((name) => /^\d+\.json$/.test(name));
    this.#last = Math.max(this.#last, parseInt(kept.at(-1) ?? "0", 10));
    return kept.map((name) => join(folder, name));
  }

  add(queueName: string, message: Message): string {
    const file = this.#nextFile(queueName);
    writePrivateJson(file, message);
    return file;
  }

  read(file: string): Message {
    try {
      return JSON.parse(readFileSync(file, "utf8")) as Message;
    } catch {
      // The parser's own message would quote the file.
      throw new LocalStackError(`The queued message ${file} cannot be read. Restore or delete that file.`);
    }
  }

  move(file: string, queueName: string): string {
    const moved = this.#nextFile(queueName);
    renameSync(file, moved);
    return moved;
  }

  remove(file: string): void {
    rmSync(file, { force: true });
  }

  #nextFile(queueName: string): string {
    this.#last += 1;
    return join(this.#root, queueName, `${String(this.#last).padStart(12, "0")}.json`);
  }
}
