// Looks inside the chosen files, readies them for a format to spell, and puts a line in place of each of the others.

import { estimateTokens } from "../../../model/tokens.js";
import { imageFactsOf, isWhole, textOf } from "../../attachments/contents.js";
import { PDF } from "../../attachments/endings.js";
import { bytesOf } from "../../attachments/held.js";
import { pdfFactsOf } from "../../attachments/pdf.js";
import { type Accepts, resultCanHold } from "../accepts.js";
import type { Shown } from "../build/shown.js";
import type { FileSpelling, Format, PlaceFile, PromptTurn } from "../types.js";
import { cut, fileLine, nameLine, scanLine, tagged, type WhyNotShown } from "../wording.js";
import { type Choice, chooseFiles, keepWithin, PAGE_TOKENS, TEXT_FILE_TOKENS } from "./choice.js";
import { placeBytes } from "./inline.js";

/** A file that the prompt's API takes, under a name that it takes. */
export interface PromptFile {
  readonly kind: "image" | "document";
  readonly mediaType: string;
  readonly name: string;
  data(as: FileSpelling): unknown;
}

export interface TurnFiles {
  readonly shown: PromptFile[];
  /** To follow the turn's text: its text files, and what the model must know of the others. */
  readonly texts: string[];
  /** The message that the files came in can go back with them. */
  fitsOwnMessage: boolean;
}

/** What a file's record does not say, and would make an API refuse it. */
function faultIn({ file, as }: Choice, bytes: Uint8Array, accepts: Accepts): WhyNotShown | undefined {
  if (as === "own") return undefined;
  if (as === "text") return textOf(bytes) === undefined ? "encoding" : undefined;
  const image = as === "image" ? imageFactsOf(bytes) : undefined;
  if (!isWhole(image?.mediaType ?? file.mediaType, bytes) || (as === "image" && !image)) return "damaged";
  if (image && image.longestSide > accepts.imageSide) return "size";
  if (image?.isAnimated && !accepts.takesAnimations) return "type";
  if (file.mediaType !== PDF) return undefined;
  const { isEncrypted, pages } = pdfFactsOf(bytes);
  if (isEncrypted) return "encrypted";
  return pages * PAGE_TOKENS > accepts.fileTokens ? "pages" : undefined;
}

/** Bedrock takes letters, digits, hyphens, brackets and single spaces, up to 200. Nothing may pass for a path or markup. */
function stemOf(name: string, { names }: Accepts): string {
  const stem = names === "bedrock" ? name : name.replace(/\.pdf$/i, "");
  if (names === "file")
    return stem
      .replace(/[\s\p{C}/\\<>"]+/gu, " ")
      .replace(/^[.\s]+/, "")
      .trim();
  const unaccented = stem.normalize("NFKD").replace(/\p{M}/gu, "");
  return unaccented
    .replace(/[^a-z\d()[\]-]+/gi, " ")
    .slice(0, 180)
    .trim();
}

/** Bedrock refuses two documents of one name. */
function takeName(given: string, accepts: Accepts, taken: Set<string>): string {
  const stem = stemOf(given, accepts) || "document";
  let name = stem;
  for (let count = 2; taken.has(name); count++) name = `${stem} (${count})`;
  taken.add(name);
  return accepts.names === "bedrock" ? name : `${name}.pdf`;
}

/** Bedrock's rule leaves nothing of a Japanese name, by which the customer may ask about the file. */
function isNameLost(given: string, name: string): boolean {
  return (given.match(/\p{L}/gu) ?? []).some((letter) => letter > "z" && !name.includes(letter));
}

function asText({ name }: Choice["file"], bytes: Uint8Array): string {
  const text = textOf(bytes) ?? "";
  const tokens = estimateTokens(text.length, Buffer.byteLength(text));
  const maxLength = Math.floor((text.length * TEXT_FILE_TOKENS) / tokens);
  return tagged("attached_file", cut(text, maxLength), name);
}

/** Citations must be on for all of a request's documents or for none, and Word and Excel files cannot have them. */
function seesPages(choices: readonly Choice[], accepts: Accepts): boolean {
  if (accepts.seesPages !== "with citations") return accepts.seesPages;
  return choices.every(({ as, file, whyNot }) => whyNot || as !== "document" || file.mediaType === PDF);
}

/** Chooses by the records, and then leaves out what the bytes show to be unfit. */
function inspectedChoices(shown: Shown, format: Format, accepts: Accepts): Choice[] {
  const choices = chooseFiles(shown, format, accepts);
  for (const choice of choices.filter(({ whyNot }) => !whyNot)) {
    const bytes = bytesOf(choice.file);
    choice.whyNot = bytes ? faultIn(choice, bytes, accepts) : "unreachable";
    if (bytes && !choice.whyNot && choice.file.mediaType === PDF)
      choice.tokens = pdfFactsOf(bytes).pages * PAGE_TOKENS;
  }
  // Each PDF was counted as one page until now, so the budget may no longer hold.
  if (choices.some(({ file }) => file.mediaType === PDF)) keepWithin(choices, shown, accepts);
  return choices;
}

export function readyFiles(
  shown: Shown,
  format: Format,
  accepts: Accepts,
  place: PlaceFile = placeBytes,
): Map<PromptTurn, TurnFiles> {
  const choices = inspectedChoices(shown, format, accepts);
  const readsScans = seesPages(choices, accepts);
  const names = new Set<string>();
  const byTurn = new Map<PromptTurn, TurnFiles>();
  for (const { file, turn, as, whyNot } of choices) {
    const files = byTurn.get(turn) ?? { shown: [], texts: [], fitsOwnMessage: true };
    byTurn.set(turn, files);
    files.fitsOwnMessage &&= turn.role !== "TOOL" || resultCanHold(accepts, as, Boolean(turn.isError));
    const bytes = bytesOf(file);
    if (whyNot || !bytes || as === "own" || as === "text") {
      const why = whyNot ?? (turn.role === "ASSISTANT" ? "role" : "type");
      files.texts.push(as === "text" && bytes && !whyNot ? asText(file, bytes) : fileLine(file, why));
      files.fitsOwnMessage &&= as === "own" && !whyNot;
      continue;
    }
    const given = file.name ?? "";
    const name = as === "document" ? takeName(given, accepts, names) : given;
    const mediaType = (as === "image" && imageFactsOf(bytes)?.mediaType) || file.mediaType;
    const held = { id: file.id, responseId: turn.responseId, mediaType, bytes };
    files.shown.push({ kind: as, mediaType, name, data: (spelling) => place(held, spelling) });
    if (isNameLost(given, name)) files.texts.push(nameLine(name, given));
    if (mediaType === PDF && !readsScans && !pdfFactsOf(bytes).hasText) files.texts.push(scanLine(name));
    files.fitsOwnMessage &&= name === (file.name ?? name) && mediaType === file.mediaType;
  }
  return byTurn;
}
