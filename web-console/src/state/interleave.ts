import type { Note, Turn } from "../../../model/api.js";
import type { Transcript } from "./transcript.js";

type Entry = Turn | (Note & { readonly createdAt: string });

/** The message that a replaced answer was for, if it has been sent again under the same id. */
export function messageOf(answer: Turn, turns: readonly Turn[]): Turn | undefined {
  return turns.find(({ role, responseId }) => role === "USER" && responseId === answer.replyTo);
}

/** Each replaced answer goes after its message, or else where it once stood. */
export function withReplaced(transcript: Transcript, replaced: readonly Turn[]): Transcript {
  const { olderToken } = transcript;
  const turns = transcript.turns.filter(({ id }) => !replaced.some((answer) => answer.id === id));
  const places = [
    ...turns.map((turn) => ({ turn, at: turn.id })),
    ...replaced.map((turn) => ({ turn, at: messageOf(turn, turns)?.id ?? turn.id })),
  ];
  const from = olderToken ? (turns[0]?.id ?? "") : "";
  const loaded = places
    .filter(({ at }) => at >= from)
    .sort((a, b) => Number(a.at > b.at) - Number(a.at < b.at));
  return { ...transcript, turns: loaded.map(({ turn }) => turn) };
}

/** Puts each note before the first turn that is later. One from before the loaded turns waits for those. */
export function interleave({ turns, olderToken }: Transcript, notes: readonly Note[]): Entry[] {
  const from = olderToken ? (turns[0]?.createdAt ?? "") : "";
  const left = notes
    .map((note) => ({ ...note, createdAt: note.createdAt ?? "" }))
    .filter(({ createdAt }) => createdAt >= from);
  const entries: Entry[] = [];
  for (const turn of turns) {
    while (left[0] && left[0].createdAt < turn.createdAt) entries.push(...left.splice(0, 1));
    entries.push(turn);
  }
  return [...entries, ...left];
}
