// Writes and reads the text of an excerpt summary. The next run parses its passages back from that
// text, so nothing else is stored.

import { passagesIn, SPEAKERS, type Passage } from "./passages.js";

const HEADING = "Excerpts:";
const GAP = " … ";

/** What goes between a passage and the one before it. */
export function jointBefore(passage: Passage, previous: Passage | undefined): string {
  if (previous?.speaker !== passage.speaker) return `\n${passage.speaker}: `;
  if (/(?:[。！？]|\D．)$/.test(previous.text)) return "";
  return /[.!?]$/.test(previous.text) ? " " : GAP;
}

export function render(passages: readonly Passage[]): string {
  return (
    HEADING + passages.map((passage, at) => jointBefore(passage, passages[at - 1]) + passage.text).join("")
  );
}

export function parse(text: string): Passage[] {
  return text.split("\n").flatMap((line) => {
    const speaker = SPEAKERS.find((label) => line.startsWith(`${label}: `));
    if (!speaker) return [];
    const parts = line.slice(`${speaker}: `.length).split(GAP);
    return parts.flatMap((part) => passagesIn(speaker, part));
  });
}
