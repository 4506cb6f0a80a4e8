// Cuts turns into passages, the sentences or parts of one that a summary keeps or drops whole.

import type { Role } from "../../../model/api.js";
import { labelOf } from "../../../model/attachments.js";
import type { TurnItem } from "../../../model/items.js";

export const SPEAKERS = [
  "User",
  "Assistant",
  "Agent",
  "System",
  "Tool call",
  "Tool error",
  "Tool",
  // Who sent which files. It has a label of its own, so that no message can claim to have had one.
  "Attachment",
  // What a caller or a model wrote.
  "Summary",
] as const;

export type Speaker = (typeof SPEAKERS)[number];

export interface Passage {
  readonly speaker: Speaker;
  readonly text: string;
}

export type Message = Pick<TurnItem, "role" | "content" | "tool_calls" | "is_error" | "attachments">;

const SPEAKER_OF: Record<Role, Speaker> = {
  USER: "User",
  ASSISTANT: "Assistant",
  AGENT: "Agent",
  SYSTEM: "System",
  TOOL: "Tool",
};

/** A third of the smallest budget. */
const MAX_PASSAGE_BYTES = 170;

const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;
const SENTENCE_END =
  /(?<=[.!?])(?<!\b(?:\p{L}|Mrs?|Ms|Dr|St|[Vv]ol|[Cc]h)\.) (?<!\b[Nn]o\. (?=\d))|(?<=[。！？]|\D．|すが[、，])(?![。！？」』）])/u;
const LABEL = new RegExp(`\\b(${SPEAKERS.join("|")}) ?[:：]`, "gi");

/** Where to cut a long sentence, from the best place to the last resort. */
const CUTS = [
  /(?<=[,;] |[、，；])/,
  /(?<= )(?=(?:and|but|so|because|then|also|wait|actually) )/i,
  // Never just after a negation, which would leave the opposite of what was said.
  /(?<= )(?<!(?:\b(?:not|no|never|dont|cannot|without)|n['’]t) (?:\S{1,20} ){0,3})/i,
  /(?<=\p{sc=Hiragana})(?=[\p{sc=Han}\p{sc=Katakana}\dA-Za-z])/u,
  /(?<=[^\w-])/u,
  /(?:)/u,
];

function cut(text: string, [boundary, ...finer]: RegExp[]): string[] {
  if (!boundary || Buffer.byteLength(text) <= MAX_PASSAGE_BYTES) return [text];
  const pieces: string[] = [];
  let piece = "";
  for (const part of text.split(boundary).flatMap((long) => cut(long, finer))) {
    if (Buffer.byteLength(piece + part) > MAX_PASSAGE_BYTES) {
      pieces.push(piece);
      piece = "";
    }
    piece += part;
  }
  return [...pieces, piece];
}

/** One line, with nothing in it that could pass for a speaker's label or for the mark between passages. */
function plain(line: string): string {
  return line
    .replace(/[\s\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]+/gu, " ")
    .replaceAll("…", "...")
    .replace(LABEL, "$1 -");
}

export function passagesIn(speaker: Speaker, text: string): Passage[] {
  return text
    .split(LINE_BREAK)
    .flatMap((line) => plain(line).split(SENTENCE_END))
    .flatMap((sentence) => cut(sentence, CUTS))
    .map((piece) => ({ speaker, text: piece.trim() }))
    .filter((passage) => passage.text !== "");
}

/** JSON's punctuation would take a quarter of the room. */
function withoutJsonSyntax(text: string): string {
  return /^\s*[[{]/.test(text) ? text.replace(/["[\]{}]/g, "").replace(/,\s*(?=\D)/g, ", ") : text;
}

function filesIn({ role, attachments = [] }: Message): Passage[] {
  if (attachments.length === 0) return [];
  return passagesIn("Attachment", `${SPEAKER_OF[role]} sent ${attachments.map(labelOf).join(", ")}`);
}

export function passagesOf(message: Message): Passage[] {
  const { role, content = "", tool_calls = [], is_error } = message;
  const said =
    role === "TOOL"
      ? passagesIn(is_error ? "Tool error" : "Tool", withoutJsonSyntax(content))
      : passagesIn(SPEAKER_OF[role], content);
  const calls = tool_calls.map((call) => `${call.name} ${withoutJsonSyntax(call.arguments)}`);
  return [...said, ...filesIn(message), ...calls.flatMap((call) => passagesIn("Tool call", call))];
}
