// Tells the model what happened between turns: that a handoff ended, or that a long time passed.
// A note depends only on times that are stored, and never on the clock, so each prompt begins with the one before.

import type { PromptSource } from "../types.js";
import { HANDOFF_ENDINGS, pauseNote } from "../wording.js";
import type { Entry } from "./shown.js";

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

export function withNotes(entries: readonly Entry[], source: PromptSource): Entry[] {
  const endings = endingsOf(source);
  const endedBefore = (time: number): Entry[] => {
    const ended = endings.splice(0, endings.filter((ending) => ending.time < time).length);
    // Of several that ended with no turn between them, as before the window, only the last still matters.
    return ended.slice(-1).map(({ text }) => note(text));
  };
  const noted = entries.flatMap((entry, at) => {
    const time = timeOf(entry.turn.createdAt);
    const hours = (time - timeOf(entries[at - 1]?.turn.createdAt)) / HOUR_MS;
    const pause = entry.turn.role === "USER" && hours >= 1 ? [note(pauseNote(hours))] : [];
    return [...endedBefore(time), ...pause, entry];
  });
  // Nothing may come between a call and the result that its caller is about to add.
  return entries.at(-1)?.results.includes(undefined) ? noted : [...noted, ...endedBefore(Infinity)];
}
