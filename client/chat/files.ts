// A chat's files: stores those of a turn, and fetches those that a prompt will show.

import type { AttachmentInput } from "../../model/api.js";
import { bytesOf, filesOf, withBytes, withEachFile } from "../attachments/held.js";
import type { ChatContext, ChatTurn, NamedTurn, OutgoingTurn } from "../exchange/types.js";
import { allTurnsOf } from "../exchange/window.js";
import { filesToShow } from "../prompt/index.js";
import { type Link, owned } from "./link.js";

function isToStore(file: AttachmentInput): boolean {
  return Boolean(bytesOf(file)) && file.notKept !== "TOO_LARGE";
}

export function hasFilesToStore(turn: NamedTurn): boolean {
  return filesOf(turn).some(isToStore);
}

function withNotKept<Turn extends NamedTurn>(
  turn: Turn,
  why: (id: string) => "UPLOADING" | "OUTAGE" | null,
): Turn {
  return withEachFile(turn, (file) => (isToStore(file) ? { ...file, notKept: why(file.id) } : file));
}

export function asUploading(turn: NamedTurn): NamedTurn {
  return withNotKept(turn, () => "UPLOADING");
}

/** Gives the turn with records that say which files were kept. They still hold their bytes. */
export async function storeFiles(link: Link, turn: OutgoingTurn, isDown: boolean): Promise<OutgoingTurn> {
  if (isDown || !hasFilesToStore(turn)) return withNotKept(turn, () => "OUTAGE");
  const { responseId, begunAt = turn.createdAt } = turn;
  const toStore = filesOf(turn).filter(isToStore);
  const files = new Map(toStore.map((file) => [file.id, bytesOf(file) as Uint8Array]));
  const missing = await link.files.store({ ...owned(link.session), responseId, begunAt }, files, link.signal);
  return withNotKept(turn, (id) => (missing.has(id) ? "OUTAGE" : null));
}

/** `toConverse` and the like are synchronous, so the bytes that they will need are fetched beforehand. */
export async function withFilesToShow(
  link: Link,
  context: ChatContext,
  isDown: boolean,
): Promise<ChatContext> {
  const turns = allTurnsOf(context);
  if (!turns.some(({ attachments }) => attachments)) return context;
  const wanted = filesToShow(context);
  const asked = turns.flatMap((turn) =>
    filesOf(turn)
      .filter((file) => wanted.has(file) && !file.notKept && !bytesOf(file))
      .map((file) => ({ file, id: file.id, responseId: turn.responseId })),
  );
  const fetched = await link.files.fetch(owned(link.session), asked, { signal: link.signal, isDown });
  const bytes = new Map(asked.map(({ file }, at) => [file, fetched[at] ?? null]));
  const filled = (turn: ChatTurn): ChatTurn => withEachFile(turn, (file) => withBytes(file, bytes.get(file)));
  return { ...context, turns: context.turns.map(filled), strayResults: context.strayResults?.map(filled) };
}
