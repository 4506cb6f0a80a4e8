// Tells the model what happened between turns: that a handoff ended, or that a long time passed.
// A note depends only on times that are stored, and never on the clock, so each prompt begins with the one before.

import { isFinal } from "../../../model/final-reply.js";
import type { Entry, PromptSource, PromptTurn } from "../types.js";
import { HANDOFF_ENDINGS, pauseNote } from "../wording.js";

const HOUR_MS = 3_600_000;

interface Ending {
  readonly time: number;
  readonly text: string;
}

/** NaN for a time that is not known, which is neither before nor after any other. */
function timeOf(date: string | null | undefined): number {
  return Date.parse(date ?? "");
}

function note(content: string): Entry {
  return { turn: { role: "SYSTEM", content }, results: [] };
}

/** Oldest first. */
function endingsOf({ session }: PromptSource): Ending[] {
  return (session?.handoffEndings ?? []).flatMap(({ outcome, closedAt }) =>
    outcome === "REQUEUE" ? [] : { time: timeOf(closedAt), text: HANDOFF_ENDINGS[outcome] },
  );
}

/** A slow tool or a late approval delays an answer, but the model saw no note there when it wrote the rest. */
function pauseBetween(previous: PromptTurn | undefined, turn: PromptTurn): Entry[] {
  const continuesAnswer = turn.role === "TOOL" || (turn.role === "ASSISTANT" && !isFinal(previous));
  const hours = (timeOf(turn.createdAt) - timeOf(previous?.createdAt)) / HOUR_MS;
  return hours >= 1 && !continuesAnswer ? [note(pauseNote(hours))] : [];
}

export function withNotes(entries: readonly Entry[], source: PromptSource): Entry[] {
  const endings = endingsOf(source);
  const endedBefore = (time: number): Entry[] => {
    const ended = endings.splice(0, endings.filter((ending) => ending.time < time).length);
    // Of several that ended with no turn between them, as before the window, only the last still matters.
    return ended.slice(-1).map(({ text }) => note(text));
  };
  const noted = entries.flatMap((entry, at) => [
    ...endedBefore(timeOf(entry.turn.createdAt)),
    ...pauseBetween(entries[at - 1]?.turn, entry.turn),
    entry,
  ]);
  // Nothing may come between a call and the result that its caller is about to add.
  return entries.at(-1)?.results.includes(undefined) ? noted : [...noted, ...endedBefore(Infinity)];
}
