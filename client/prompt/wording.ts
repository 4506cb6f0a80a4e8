// Everything in a prompt that nobody in the conversation said.

import type { AttachmentInput, HandoffOutcome } from "../../model/api.js";

export const STAND_INS = {
  redacted: "(This message was removed.)",
  blankMessage: "(An empty message.)",
  onlyFiles: "(Only what is attached, with no text.)",
  resultFiles: "(The files that the tools gave.)",
  blankResult: "(The tool gave no output.)",
  missingResult:
    "(The outcome of this call is unknown: it may have taken effect. Do not simply repeat it. Check first, or tell the customer.)",
  notRun: "(This call was not run.)",
  earlierTurns: "(Earlier messages are not shown.)",
  start: "(The conversation begins.)",
  noMessage: "(No new message.)",
  noReply: "(No reply.)",
  cutOff: "(Your reply was cut off there.)",
  approved: "(The call was approved.)",
  denied: "(The call was denied.)",
} as const;

/** For a part that is neither text nor a file that we hold, such as a link to an image. */
export function standInFor(kind: unknown, link?: string): string {
  const word = typeof kind === "string" && /^[\w-]{1,32}$/.test(kind) ? kind : "unknown";
  return link ? `(Not shown: ${word} content at ${link} )` : `(Not shown: ${word} content.)`;
}

const WHY_NOT_SHOWN = {
  notKept: "It was not kept.",
  unreachable: "It has not been fetched.",
  role: "It was sent to the customer.",
  type: "The model cannot read this type.",
  uploading: "It has not arrived yet.",
  refused: "The model's provider refused it.",
  encoding: "It is not UTF-8 text.",
  damaged: "It is damaged, or is not of this type.",
  size: "It is too large.",
  pages: "It has too many pages.",
  encrypted: "It is protected by a password.",
  room: "There are too many files to show them all.",
} as const;

export type WhyNotShown = keyof typeof WHY_NOT_SHOWN;

/** Whoever sent the file chose its name. */
function quoted(name: string): string {
  return withoutOurTags(JSON.stringify(name));
}

/** For a document whose name the API cannot spell. */
export function nameLine(shownAs: string, name: string): string {
  return `(The document ${quoted(shownAs)} is the file ${quoted(name)}.)`;
}

export function scanLine(shownAs: string): string {
  return `(The document ${quoted(shownAs)} is a scan with no text in it. If it looks blank, say that you cannot read it.)`;
}

export function fileLine({ name, mediaType }: AttachmentInput, why: WhyNotShown): string {
  const file = name ? `the file ${quoted(name)}` : "a file";
  return `(Not shown: ${file}, ${mediaType}. ${WHY_NOT_SHOWN[why]})`;
}

/** A handoff that goes back to the queue has not ended. */
export const HANDOFF_ENDINGS: Readonly<Record<Exclude<HandoffOutcome, "REQUEUE">, string>> = {
  RESOLVED:
    "The handoff is over: a person marked the matter as resolved, and has left. You answer from here on.",
  RETURN_TO_BOT: "The handoff is over: a person gave the conversation back to you, and has left.",
  ABANDONED: "The handoff was closed because the customer had left. Nobody is coming unless you ask again.",
  TIMED_OUT: "The handoff timed out before a person took it. Nobody is coming unless you ask again.",
  EXPIRED: "The handoff was closed because the session was about to expire. Nobody is coming.",
};

export function pauseNote(hours: number): string {
  const [count, unit] = hours < 48 ? [Math.round(hours), "hour"] : [Math.round(hours / 24), "day"];
  return `The next message came about ${count} ${unit}${count === 1 ? "" : "s"} later.`;
}

function cutMark(length: number): string {
  return `\n(${length} characters were cut here.)\n`;
}

/** Keeps the head and the tail, and splits no surrogate pair. */
export function cut(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const half = Math.floor((maxLength - cutMark(text.length).length) / 2);
  const head = text.slice(0, half).replace(/[\uD800-\uDBFF]$/, "");
  const tail = text.slice(-half).replace(/^[\uDC00-\uDFFF]/, "");
  return `${head}${cutMark(text.length - head.length - tail.length)}${tail}`;
}

const TAGS = [
  "conversation_summary",
  "human_agent",
  "system_note",
  "tool_record",
  "attached_file",
  "recalled_turns",
] as const;

const START_OF_OUR_TAG = new RegExp(`<(?=[\\s/]*(?:${TAGS.join("|")}))`, "gi");

export function isBlank(text: string): boolean {
  return !/[^\s\p{White_Space}\p{Cc}]/u.test(text);
}

/** Half a surrogate pair, as a careless `slice` leaves, makes a request invalid JSON to a model's API. */
export function wellFormed(text: string): string {
  return text.replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** Stops a customer from posing as a summary, an agent, the system or a tool. */
export function withoutOurTags(text: string): string {
  return text.replace(START_OF_OUR_TAG, "&lt;");
}

function escaped(text: string): string {
  return wellFormed(text).replaceAll("<", "&lt;");
}

/** No `<` is left inside, so the text can neither close its tag nor open another. */
export function tagged(tag: (typeof TAGS)[number], text: string, name?: string | null): string {
  const attribute = name ? ` name="${escaped(name).replaceAll('"', "&quot;").replaceAll(">", "&gt;")}"` : "";
  return `<${tag}${attribute}>\n${escaped(text)}\n</${tag}>`;
}
