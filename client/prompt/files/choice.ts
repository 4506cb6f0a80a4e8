// Decides which files go into a prompt. It reads only their records, so a chat knows what to fetch beforehand.
//
// Dropping a file changes the beginning of the prompt, which costs the provider's cache and voids signatures.
// So old files go only at a customer's message, and many at once, as the turns of a stable window do.

import type { AttachmentInput } from "../../../model/api.js";
import { IMAGE_TYPES } from "../../../model/attachments.js";
import { isText } from "../../attachments/contents.js";
import { PDF } from "../../attachments/endings.js";
import { bytesOf, filesOf } from "../../attachments/held.js";
import { type Accepts, EVERY_READER, PROMPT_FILE_BYTES, PROMPT_IMAGES } from "../accepts.js";
import { type Shown, shownOf, turnsIn } from "../build/shown.js";
import { asNative } from "../native/native.js";
import type { Format, PromptSource, PromptTurn } from "../types.js";
import type { WhyNotShown } from "../wording.js";

export interface Choice {
  readonly file: AttachmentInput;
  readonly turn: PromptTurn;
  /** "own" is a file for which we have no block, so it can go only inside the message that it came in. */
  readonly as: "image" | "text" | "document" | "own";
  tokens: number;
  whyNot?: WhyNotShown;
}

/** A longer text file keeps its head and its tail. */
export const TEXT_FILE_TOKENS = 10_000;
export const PAGE_TOKENS = 1500;
const IMAGE_TOKENS = 1600;
/** A guess, since Word and Excel files are compressed and may be mostly pictures. */
const OFFICE_BYTES_A_TOKEN = 10;

/** Shares of a budget. What lies above the high mark is room for the files that tools will give. */
const HIGH_MARK = 2 / 3;
const LOW_MARK = 1 / 3;

interface Budget {
  readonly most: number;
  readonly costOf: (choice: Choice) => number;
}

function budgetsOf({ documents, fileTokens }: Accepts): Budget[] {
  return [
    { most: PROMPT_FILE_BYTES, costOf: ({ as, file }) => (as === "text" ? 0 : file.size) },
    { most: PROMPT_IMAGES, costOf: ({ as }) => Number(as === "image") },
    { most: documents, costOf: ({ as }) => Number(as === "document" || as === "own") },
    { most: fileTokens, costOf: ({ tokens }) => tokens },
  ];
}

/** A PDF counts as one page until its bytes are read. */
function shapeOf({ mediaType, size }: AttachmentInput, accepts: Accepts): Pick<Choice, "as" | "tokens"> {
  if (IMAGE_TYPES.includes(mediaType) || mediaType === "image/jpg")
    return { as: "image", tokens: IMAGE_TOKENS };
  if (isText(mediaType)) return { as: "text", tokens: Math.min(size / 3, TEXT_FILE_TOKENS) };
  if (!accepts.documentTypes.includes(mediaType)) return { as: "own", tokens: 0 };
  return { as: "document", tokens: mediaType === PDF ? PAGE_TOKENS : size / OFFICE_BYTES_A_TOKEN };
}

/** Judges a file by itself. `isOwn` says that its turn is of the open exchange, and came in this format. */
function judged(file: AttachmentInput, turn: PromptTurn, accepts: Accepts, isOwn: boolean): Choice {
  const choice = { file, turn, ...shapeOf(file, accepts) };
  const refused = (whyNot: WhyNotShown): Choice => ({ ...choice, whyNot });
  const { as, tokens } = choice;
  if (turn.refusedFiles?.includes(file.id)) return refused("refused");
  if (file.notKept && !bytesOf(file)) return refused(file.notKept === "UPLOADING" ? "uploading" : "notKept");
  if (turn.role === "ASSISTANT" || turn.role === "AGENT")
    return isOwn && accepts.filesInReplies ? { ...choice, as: "own" } : refused("role");
  if (as === "text") return choice;
  // A caller who gives its own model a recording, say, knows that the model takes one.
  if (as === "own" && (!isOwn || file.mediaType.startsWith("image/"))) return refused("type");
  const maxBytes = as === "image" ? accepts.imageBytes : accepts.documentBytes;
  if (maxBytes === 0) return refused("type");
  return file.size > maxBytes || tokens > accepts.fileTokens ? refused("size") : choice;
}

function spent(choices: readonly Choice[], { costOf }: Budget): number {
  return choices.reduce((sum, choice) => sum + (choice.whyNot ? 0 : costOf(choice)), 0);
}

/** Drops the oldest of `droppable`, until `all` take `share` of the budget. */
function dropOldest(
  droppable: readonly Choice[],
  all: readonly Choice[],
  budget: Budget,
  share: number,
): void {
  for (const choice of droppable) {
    if (spent(all, budget) <= budget.most * share) return;
    if (budget.costOf(choice) > 0) choice.whyNot ??= "room";
  }
}

/** Marks each of the choices for which there is no room. */
export function keepWithin(all: readonly Choice[], shown: Shown, accepts: Accepts): void {
  const budgets = budgetsOf(accepts);
  const earlier: Choice[] = [];
  // Positions in `earlier`: where the current exchange's files start, and those of the last exchange that had any.
  let exchangeStart = 0;
  let newestStart = 0;
  turnsIn(shown.entries).forEach((turn, at, turns) => {
    const added = all.filter((choice) => choice.turn === turn);
    // Many channels send each photo as a message of its own, and one answer is to them all.
    if (turn.role === "USER" && turns[at - 1]?.role !== "USER") exchangeStart = earlier.length;
    if (added.some(({ whyNot }) => !whyNot)) newestStart = exchangeStart;
    const soFar = [...earlier, ...added];
    for (const budget of turn.role === "USER" ? budgets : []) {
      // The newest files stay if they can, since the next question may be about them.
      if (spent(soFar, budget) > budget.most * HIGH_MARK)
        dropOldest(earlier.slice(0, newestStart), soFar, budget, LOW_MARK);
      dropOldest(earlier, soFar, budget, 1);
    }
    for (const choice of added) {
      earlier.push(choice);
      if (budgets.some((budget) => spent(earlier, budget) > budget.most)) choice.whyNot ??= "room";
    }
  });
}

/** A choice for each file, oldest first. */
export function chooseFiles(shown: Shown, format: Format, accepts: Accepts): Choice[] {
  const open = turnsIn(shown.open ? [shown.open.message, ...shown.open.answer] : []);
  const choices = turnsIn(shown.entries).flatMap((turn) => {
    const native = asNative(turn.native);
    const isOwn = open.includes(turn) && native?.format === format && Boolean(native.message);
    return filesOf(turn).map((file) => judged(file, turn, accepts, isOwn));
  });
  if (choices.length > 0) keepWithin(choices, shown, accepts);
  return choices;
}

/** The files that a prompt for any model would show. */
export function filesToShow(source: PromptSource): Set<AttachmentInput> {
  const shown = shownOf(source);
  const choices = EVERY_READER.flatMap(([format, accepts]) => chooseFiles(shown, format, accepts));
  return new Set(choices.filter(({ whyNot }) => !whyNot).map(({ file }) => file));
}
