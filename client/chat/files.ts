// A chat's files: stores those of a turn, and fetches those that a prompt will show.

import { toAttachment } from "../../model/attachments.js";
import { bytesOf, filesOf, withBytes, withEachFile } from "../attachments/held.js";
import type { ChatFileOptions } from "../attachments/index.js";
import type { ChatContext, ChatTurn, NamedTurn, OutgoingTurn } from "../exchange/types.js";
import { allTurnsOf } from "../exchange/window.js";
import { filesToShow } from "../prompt/index.js";
import { type Link, owned } from "./link.js";

export function hasFilesToStore(turn: NamedTurn): boolean {
  return filesOf(turn).some(bytesOf);
}

export function asUploading(turn: NamedTurn): NamedTurn {
  return withEachFile(turn, (file) =>
    bytesOf(file) && file.notKept !== "TOO_LARGE" ? { ...file, notKept: "UPLOADING" } : file,
  );
}

/** Gives the turn with records that say which files were kept. They still hold their bytes. */
export async function storeFiles(
  link: Link,
  turn: OutgoingTurn,
  options: ChatFileOptions,
): Promise<OutgoingTurn> {
  const ready = filesOf(turn).flatMap((file) => {
    const bytes = bytesOf(file);
    const notKept = file.notKept === "TOO_LARGE" ? file.notKept : null;
    return bytes ? [{ file, bytes, record: toAttachment({ ...file, notKept }) }] : [];
  });
  if (ready.length === 0) return turn;
  const target = {
    ...owned(link.session),
    responseId: turn.responseId,
    begunAt: turn.begunAt ?? turn.createdAt,
  };
  const records = await link.files.store(target, ready, options);
  return withEachFile(turn, (file) => {
    const record = records[ready.findIndex((each) => each.file === file)];
    return record ? { ...file, notKept: record.notKept } : file;
  });
}

/** The formats are synchronous, so a context gets its bytes before anyone is given it. */
export async function withFilesToShow(
  link: Link,
  context: ChatContext,
  options: ChatFileOptions,
): Promise<ChatContext> {
  const turns = allTurnsOf(context);
  if (!turns.some(({ attachments }) => attachments)) return context;
  const wanted = filesToShow(context);
  const asked = turns.flatMap((turn) =>
    filesOf(turn)
      .filter((file) => wanted.has(file) && !file.notKept && !bytesOf(file))
      .map((file) => ({ file, id: file.id, responseId: turn.responseId })),
  );
  const fetched = await link.files.fetch(owned(link.session), asked, options);
  const bytes = new Map(asked.map(({ file }, at) => [file, fetched[at] ?? null]));
  const filled = (turn: ChatTurn): ChatTurn => withEachFile(turn, (file) => withBytes(file, bytes.get(file)));
  return { ...context, turns: context.turns.map(filled), strayResults: context.strayResults?.map(filled) };
}
