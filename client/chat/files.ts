// A chat's files: stores those of a turn before it is appended, and fetches those that a prompt will show.

import type { AttachmentInput } from "../../model/api.js";
import { toAttachment } from "../../model/attachments.js";
import { bytesOf, filesOf, withBytes, withEachFile } from "../attachments/held.js";
import type { AttachmentStore, ChatFileOptions } from "../attachments/index.js";
import { filesToShow } from "../prompt/file-choice.js";
import { owned } from "./requests.js";
import type { ChatContext, ChatTurn, OutgoingTurn, SessionStart } from "./types.js";

export function hasFilesToStore(turn: OutgoingTurn): boolean {
  return filesOf(turn).some(bytesOf);
}

export class ChatFiles {
  readonly #store: AttachmentStore;
  readonly #session: SessionStart;

  constructor(store: AttachmentStore, session: SessionStart) {
    this.#store = store;
    this.#session = session;
  }

  /** Gives the turn with records that say which files were kept. They still hold their bytes. */
  async store<Turn extends OutgoingTurn>(turn: Turn, options: ChatFileOptions): Promise<Turn> {
    const ready = filesOf(turn).flatMap((file) => {
      const bytes = bytesOf(file);
      const notKept = file.notKept === "TOO_LARGE" ? file.notKept : null;
      return bytes ? [{ file, bytes, record: toAttachment({ ...file, notKept }) }] : [];
    });
    if (ready.length === 0) return turn;
    const target = { ...owned(this.#session), responseId: turn.responseId, begunAt: turn.begunAt };
    const records = await this.#store.store(target, ready, options);
    return withEachFile(turn, (file) => {
      const record = records[ready.findIndex((each) => each.file === file)];
      return record ? { ...file, notKept: record.notKept } : file;
    });
  }

  /** Gives the turns with the bytes of each `wanted` file that can be had. */
  async fetch(
    turns: readonly ChatTurn[],
    wanted: ReadonlySet<AttachmentInput>,
    options: ChatFileOptions,
  ): Promise<ChatTurn[]> {
    const asked = turns.flatMap((turn) =>
      filesOf(turn)
        .filter((file) => wanted.has(file) && !file.notKept && !bytesOf(file))
        .map((file) => ({ file, id: file.id, responseId: turn.responseId })),
    );
    const fetched = await this.#store.fetch(owned(this.#session), asked, options);
    const bytes = new Map(asked.map(({ file }, at) => [file, fetched[at] ?? null]));
    return turns.map((turn) => withEachFile(turn, (file) => withBytes(file, bytes.get(file))));
  }

  /** The formats are synchronous, so a context gets its bytes before anyone is given it. */
  async forPrompts(context: ChatContext, options: ChatFileOptions): Promise<ChatContext> {
    const all = [...context.turns, ...(context.strayResults ?? [])];
    if (!all.some(({ attachments }) => attachments)) return context;
    const turns = await this.fetch(all, filesToShow(context), options);
    const strayResults = turns.splice(context.turns.length);
    return { ...context, turns, ...(context.strayResults && { strayResults }) };
  }
}
