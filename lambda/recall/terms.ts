// Cuts text into the terms that a search compares.

import { stemmer } from "stemmer";

/** Scripts that put no spaces between words, or join their particles to them. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const WORD = String.raw`[[\p{L}\p{M}\p{N}]--[${UNSPACED}]]+`;
const JOINT = /-|\/|[_.@:]/;
/** What may separate the digits of one number, as in 12,800 and (415) 555 0134. */
const DIGIT_GAP = /(?<=\d),(?=\d{3})|(?<=\d\d)\)? (?=\d\d)/;
const TOKEN = new RegExp(
  `(?<run>[${UNSPACED}]+)|${WORD}(?:(?:${JOINT.source}|${DIGIT_GAP.source})${WORD})*`,
  "gv",
);

/** May stand between an id and something else, as in ID:A-7731 and A-7731/A-7732. */
const ID_BORDER = /[/:., ]/;

/** Japanese keyboards give several marks for the hyphen in an id. */
const HYPHEN = /(?<=\w)[‐-―−ー](?=\w)/g;
const LATIN_ACCENT = /(?<=[a-z])\p{M}+/gu;

/** Longer than any word, and the stemmer is slow on what is not one. */
const MAX_STEMMED_LENGTH = 30;

function folded(text: string): string {
  return text.normalize("NFKD").toLowerCase().replace(LATIN_ACCENT, "").normalize("NFC").replace(HYPHEN, "-");
}

/** Pairs of characters find a word with no dictionary. One kanji can be a word by itself. */
function* termsOfRun(run: string): Generator<string> {
  let previous = "";
  for (const character of run) {
    if (previous) yield previous + character;
    if (character === run || /\p{sc=Han}/u.test(character)) yield character;
    previous = character;
  }
}

function partsOf(id: string): string[] {
  return id.match(/\p{N}+|[\p{L}\p{M}]+/gu) ?? [];
}

/** An id counts whole, with or without its hyphens, and by its parts: A-7731 is found by A7731 and by 7731. */
function* termsOfWord(word: string): Generator<string> {
  if (/[\d@_]/.test(word)) {
    for (const id of new Set([word, ...word.split(ID_BORDER)])) {
      const parts = partsOf(id);
      if (parts.length > 1) yield parts.join("");
    }
    yield* partsOf(word);
  } else {
    if (word.includes("-")) yield word.split(JOINT).join("");
    yield* word.split(JOINT);
  }
}

export function stemOf(word: string): string {
  return word.length > MAX_STEMMED_LENGTH ? word : stemmer(word);
}

/**
 * The terms are not stemmed here. Stemming is most of the work, so `hitsIn` does it only for likely
 * matches.
 */
export function* termsOf(text: string): Generator<string> {
  for (const { 0: token, groups } of folded(text).matchAll(TOKEN)) {
    yield* groups?.run ? termsOfRun(token) : termsOfWord(token);
  }
}
