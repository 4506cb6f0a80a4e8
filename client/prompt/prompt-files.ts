// Readies the chosen files for a format to spell, and puts a line in place of each of the others.

import type { AttachmentInput } from "../../model/api.js";
import { imageFactsOf, isDocumentOf } from "../attachments/contents.js";
import { PDF } from "../attachments/endings.js";
import { bytesOf } from "../attachments/held.js";
import { type PdfFacts, pdfFactsOf } from "../attachments/pdf.js";
import { type Budget, type Choice, chooseFiles, isImage, keepWithin } from "./file-choice.js";
import { FILE_LIMITS, type FileLimits, PROMPT_PAGES } from "./file-limits.js";
import type { Format } from "./native.js";
import type { Shown } from "./shown.js";
import type { Own } from "./tool-calls.js";
import type { FiledTurn, PromptFile, PromptTurn } from "./types.js";
import { fileLine, isBlank, nameLine, STAND_INS, type WhyNotShown } from "./wording.js";

type Outcome = Choice & { readonly ready?: PromptFile };

/** Bedrock refuses two documents of one name. */
function takeName(given: string, { stemOf, nameEnding }: FileLimits, taken: Set<string>): string {
  const stem = stemOf(given) || "document";
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem} (${count})`;
  taken.add(name);
  return name + nameEnding;
}

function pdfIn(file: AttachmentInput): PdfFacts | undefined {
  const bytes = file.mediaType === PDF && bytesOf(file);
  return bytes ? pdfFactsOf(bytes) : undefined;
}

const PAGES: Budget = { most: PROMPT_PAGES, costOf: (file) => pdfIn(file)?.pages ?? 0 };

/** No record holds a PDF's pages, so they can only narrow the choice that decided what to fetch. */
function withPdfsJudged(choices: Choice[], { turns }: Shown): Choice[] {
  for (const choice of choices.filter(({ whyNot }) => !whyNot)) {
    if (pdfIn(choice.file)?.isEncrypted) choice.whyNot = "encrypted";
    else if (PAGES.costOf(choice.file) > PAGES.most) choice.whyNot = "pages";
  }
  keepWithin([PAGES], choices, turns);
  return choices;
}

/** Now that the bytes can be looked at. */
function outcomeOf(choice: Choice, limits: FileLimits, names: Set<string>): Outcome {
  const { file, whyNot, isOnlyAsItCame } = choice;
  const refused = (why: WhyNotShown): Outcome => ({ ...choice, whyNot: why });
  const bytes = bytesOf(file);
  if (whyNot || !bytes) return refused(whyNot ?? "unreachable");
  if (isOnlyAsItCame) return choice;
  if (!isImage(file)) {
    if (!isDocumentOf(file.mediaType, bytes)) return refused("damaged");
    const name = takeName(file.name ?? "", limits, names);
    return { ...choice, ready: { kind: "document", mediaType: file.mediaType, bytes, name } };
  }
  const facts = imageFactsOf(bytes);
  if (!facts) return refused("damaged");
  if (facts.longestSide > limits.imageSide) return refused("size");
  if (facts.isAnimated && !limits.takesAnimations) return refused("type");
  return { ...choice, ready: { kind: "image", mediaType: facts.mediaType, bytes } };
}

function isFineAsItCame({ file, whyNot, ready }: Outcome): boolean {
  if (!ready) return !whyNot;
  const hasItsName = ready.kind === "image" || ready.name === (file.name ?? ready.name);
  return hasItsName && ready.mediaType === file.mediaType;
}

/** Bedrock's rule leaves nothing of a Japanese name, by which the customer may ask about the file. */
function lostName({ file: { name }, ready }: Outcome): string[] {
  if (!name || ready?.kind !== "document") return [];
  const letters = name.match(/\p{L}/gu) ?? [];
  const isLost = letters.some((letter) => letter > "z" && !ready.name.includes(letter));
  return isLost ? [nameLine(ready.name, name)] : [];
}

function withOutcomes(turn: PromptTurn, outcomes: Outcome[]): FiledTurn {
  const files = outcomes.flatMap(({ ready }) => ready ?? []);
  const lines = outcomes
    .filter(({ ready }) => !ready)
    .map(({ file, whyNot }) => fileLine(file, whyNot ?? (turn.role === "ASSISTANT" ? "role" : "type")));
  const texts = [turn.content ?? "", ...lines, ...outcomes.flatMap(lostName)].filter(
    (text) => !isBlank(text),
  );
  return { ...turn, content: texts.join("\n") || STAND_INS.onlyFiles, files };
}

function canHoldFiles({ role, isError }: PromptTurn, { inResults, inFailures }: FileLimits): boolean {
  return role !== "TOOL" || (inResults !== "never" && (inFailures || !isError));
}

/** A message that cannot go back with all its files as they came gives way to its portable view. */
export function withFiles(
  shown: Shown,
  owns: readonly Own[],
  format: Format,
): { turns: FiledTurn[]; owns: Own[] } {
  const limits = FILE_LIMITS[format];
  const names = new Set<string>();
  const all = withPdfsJudged(chooseFiles(shown, format), shown).map((choice) =>
    outcomeOf(choice, limits, names),
  );
  const byTurn = shown.turns.map((_, at) => all.filter((outcome) => outcome.at === at));
  return {
    turns: shown.turns.map((turn, at) => (byTurn[at]?.length ? withOutcomes(turn, byTurn[at]) : turn)),
    owns: owns.map((own, at) => {
      const hasNoPlace = !canHoldFiles(shown.turns[at] as PromptTurn, limits);
      const isFine = (byTurn[at] ?? []).every((outcome) => !hasNoPlace && isFineAsItCame(outcome));
      return isFine ? own : { ...own, message: undefined, lacksReasoning: true };
    }),
  };
}
