// Finds where one text repeats what could identify a person in another: a number, an email address, a name or a
// run of words. It errs towards too many, because a supervisor decides on each.

import { UNSPACED } from "../../../web-chat/markdown/bare-links.js";
import { comparable } from "./comparable.js";

/** What a text could be recognised by, under a key that is the same however it is spaced or capitalised. */
interface Clue {
  readonly key: string;
  readonly start: number;
  readonly end: number;
  /** An ordinary word tells nothing, unless the other text writes it as a name. */
  readonly isTelling: boolean;
}

export interface Repeat {
  /** The text as it was compared, in which `start` and `end` are positions. */
  readonly text: string;
  readonly start: number;
  readonly end: number;
}

const EMAIL = /(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+/g;
const NUMBER = /\d+(?:[ ().,/-]{1,3}\d+)*/g;
const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{M}\\p{N}])+`, "gu");
const JAPANESE_NOUN = /[\p{sc=Han}\p{sc=Katakana}ー]{2,}/gu;
const AFTER_JAPANESE_NAME = /^ ?(?:様|さま|さん|殿|と申|といい|と言い)/;
const MID_SENTENCE = /[\p{L}\p{N},] $/u;

/** As in a card's security code. */
const MIN_DIGITS = 3;
/** A number as long as this is also known by its last four digits. */
const LONG_NUMBER = 8;
const MAX_NUMBER_GROUPS = 8;
const MAX_JAPANESE_NAME = 4;
/** In letters, where a Japanese character counts as two: about four English words. */
const PASSAGE_LENGTH = 16;

function clueAt(key: string, start: number, length: number, isTelling = true): Clue {
  return { key: key.toLowerCase(), start, end: start + length, isTelling };
}

/** Each run of a number's groups counts, since a card's number may be followed by its date. */
function* numbersIn(text: string): Generator<Clue> {
  for (const { 0: number, index } of text.matchAll(NUMBER)) {
    const groups = [...number.matchAll(/\d+/g)];
    for (const [position, first] of groups.entries()) {
      let digits = "";
      for (const last of groups.slice(position, position + MAX_NUMBER_GROUPS)) {
        digits += last[0];
        const end = last.index + last[0].length;
        if (digits.length >= MIN_DIGITS) yield clueAt(digits, index + first.index, end - first.index);
        if (last[0].length >= LONG_NUMBER) yield clueAt(digits.slice(-4), index + end - 4, 4);
      }
    }
  }
}

function* wordsIn(text: string): Generator<Clue> {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.length < 2 || !/\p{L}/u.test(word)) continue;
    const isName = /^\p{Lu}/u.test(word) && MID_SENTENCE.test(text.slice(Math.max(0, index - 2), index));
    yield clueAt(word, index, word.length, isName || /\d/.test(word));
  }
}

/** Japanese has no capitals, so a name is known by the title after it. A family name is the start of a full one. */
function* japaneseNamesIn(text: string): Generator<Clue> {
  for (const { 0: run, index } of text.matchAll(JAPANESE_NOUN)) {
    const noun = run.replace(/(?<=..)[様殿].*/u, "");
    const isName = AFTER_JAPANESE_NAME.test(text.slice(index + noun.length, index + noun.length + 4));
    yield clueAt(noun, index, noun.length, isName || noun.length >= MAX_JAPANESE_NAME);
    for (let length = 2; length < Math.min(noun.length, MAX_JAPANESE_NAME); length++) {
      yield clueAt(noun.slice(0, length), index, length, isName);
    }
  }
}

const lengthOf = (word: string): number => (word.length === 1 && word > "\u0dff" ? 2 : word.length);

function* passagesIn(text: string, minLength: number): Generator<Clue> {
  const words = [...text.matchAll(WORD)];
  for (const [position, { index: start }] of words.entries()) {
    let [key, length] = ["", 0];
    for (const { 0: word, index } of words.slice(position, position + minLength)) {
      [key, length] = [key + word, length + lengthOf(word)];
      if (length < minLength) continue;
      yield clueAt(`"${key}`, start, index + word.length - start);
      break;
    }
  }
}

function* cluesIn(text: string, passageLength: number): Generator<Clue> {
  for (const { 0: email, index } of text.matchAll(EMAIL)) yield clueAt(email, index, email.length);
  yield* numbersIn(text);
  yield* wordsIn(text);
  yield* japaneseNamesIn(text);
  yield* passagesIn(text, passageLength);
}

/** Gives a function that finds the longest repeat of `original` in another text. */
export function repeatFinder(original: string): (other: string) => Repeat | undefined {
  const source = comparable(original);
  // A text that is shorter than a passage, such as a password alone, counts whole.
  const wholeLength = (source.match(WORD) ?? []).reduce((sum, word) => sum + lengthOf(word), 0);
  const passageLength = Math.max(MIN_DIGITS, Math.min(PASSAGE_LENGTH, wholeLength));
  const known = new Map<string, boolean>();
  for (const { key, isTelling } of cluesIn(source, passageLength))
    known.set(key, isTelling || !!known.get(key));

  return (other) => {
    const text = comparable(other);
    let best: Repeat | undefined;
    for (const { key, start, end, isTelling } of cluesIn(text, passageLength)) {
      const isRepeat = known.has(key) && (isTelling || known.get(key));
      if (isRepeat && (!best || end - start > best.end - best.start)) best = { text, start, end };
    }
    return best;
  };
}
