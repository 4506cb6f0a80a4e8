// Decides which files go into a prompt. It reads only their records, so a chat knows what to fetch beforehand.
//
// Dropping a file changes the beginning of the prompt, which costs the provider's cache and voids signatures.
// So old files go only at a customer's message, and many at once, as the turns of a stable window do.

import type { AttachmentInput } from "../../model/api.js";
import { IMAGE_TYPES } from "../../model/attachments.js";
import { bytesOf, filesOf } from "../attachments/held.js";
import { FILE_LIMITS, PROMPT_FILE_BYTES, PROMPT_IMAGES } from "./file-limits.js";
import { asNative, type Format } from "./native.js";
import { type Shown, shownOf } from "./shown.js";
import type { PromptSource, PromptTurn } from "./types.js";
import type { WhyNotShown } from "./wording.js";

export interface Choice {
  readonly file: AttachmentInput;
  /** The position of its turn. */
  readonly at: number;
  /** We have no shape for it, so it can go only inside the message that it came in. */
  readonly isOnlyAsItCame: boolean;
  whyNot?: WhyNotShown;
}

export interface Budget {
  readonly most: number;
  readonly costOf: (file: AttachmentInput) => number;
}

/** Shares of a budget. What lies above the high mark is room for the files that tools will give. */
const HIGH_MARK = 2 / 3;
const LOW_MARK = 1 / 3;

export function isImage({ mediaType }: AttachmentInput): boolean {
  return IMAGE_TYPES.includes(mediaType) || mediaType === "image/jpg";
}

function budgetsOf(format: Format): Budget[] {
  return [
    { most: PROMPT_FILE_BYTES, costOf: ({ size }) => size },
    { most: PROMPT_IMAGES, costOf: (file) => Number(isImage(file)) },
    { most: FILE_LIMITS[format].documents, costOf: (file) => Number(!isImage(file)) },
  ];
}

/** Judges each file by itself. `isOwn` says that its turn is of the open exchange, and came in this format. */
function judged(
  file: AttachmentInput,
  { role, isError }: PromptTurn,
  format: Format,
  isOwn: boolean,
): Omit<Choice, "file" | "at"> {
  const limits = FILE_LIMITS[format];
  const refused = (whyNot: WhyNotShown): ReturnType<typeof judged> => ({ isOnlyAsItCame: false, whyNot });
  if (file.notKept && !bytesOf(file)) return refused("notKept");
  if (role === "ASSISTANT" || role === "AGENT")
    return isOwn && limits.inReplies ? { isOnlyAsItCame: true } : refused("role");
  if (role === "TOOL" && isError && !limits.inFailures && limits.inResults === "always")
    return refused("failure");
  const isKnown = isImage(file) || limits.documentTypes.includes(file.mediaType);
  // A caller who gives its own model a recording, say, knows that the model takes one.
  if (!isKnown && (!isOwn || file.mediaType.startsWith("image/"))) return refused("type");
  if (file.size > (isImage(file) ? limits.imageBytes : limits.documentBytes)) return refused("size");
  return { isOnlyAsItCame: !isKnown };
}

function spent(choices: readonly Choice[], { costOf }: Budget): number {
  return choices.reduce((sum, { file, whyNot }) => sum + (whyNot ? 0 : costOf(file)), 0);
}

/** Drops the oldest of the files that come before position `end`, until the rest take `share` of the budget. */
function dropOldest(choices: readonly Choice[], budget: Budget, end: number, share: number): void {
  for (const choice of choices) {
    if (choice.at >= end || spent(choices, budget) <= budget.most * share) return;
    if (budget.costOf(choice.file) > 0) choice.whyNot ??= "room";
  }
}

/** Marks each of the choices for which there is no room. */
export function keepWithin(budgets: Budget[], all: readonly Choice[], turns: Shown["turns"]): void {
  const choices: Choice[] = [];
  let exchangeAt = 0;
  /** Where the last exchange with files begins. Those stay, since the next question may be about them. */
  let newestAt = 0;
  turns.forEach(({ role }, at) => {
    const added = all.filter((choice) => choice.at === at);
    // Many channels send each photo as a message of its own, and one answer is to them all.
    if (role === "USER" && turns[at - 1]?.role !== "USER") exchangeAt = at;
    if (added.some(({ whyNot }) => !whyNot)) newestAt = exchangeAt;
    const soFar = [...choices, ...added];
    for (const budget of role === "USER" ? budgets : []) {
      if (spent(soFar, budget) > budget.most * HIGH_MARK) dropOldest(soFar, budget, newestAt, LOW_MARK);
      dropOldest(soFar, budget, at, 1);
    }
    for (const choice of added) {
      choices.push(choice);
      if (budgets.some((budget) => spent(choices, budget) > budget.most)) choice.whyNot = "room";
    }
  });
}

/** A choice for each file, oldest first. */
export function chooseFiles({ turns, messageAt }: Shown, format: Format): Choice[] {
  const choices = turns.flatMap((turn, at) => {
    const native = asNative(turn.native);
    const isOwn = at >= messageAt && native?.format === format && Boolean(native.message);
    return filesOf(turn).map((file): Choice => ({ file, at, ...judged(file, turn, format, isOwn) }));
  });
  keepWithin(budgetsOf(format), choices, turns);
  return choices;
}

/** The files that a prompt in any format would show. */
export function filesToShow(source: PromptSource): Set<AttachmentInput> {
  const shown = shownOf(source);
  const choices = (Object.keys(FILE_LIMITS) as Format[]).flatMap((format) => chooseFiles(shown, format));
  return new Set(choices.filter(({ whyNot }) => !whyNot).map(({ file }) => file));
}
