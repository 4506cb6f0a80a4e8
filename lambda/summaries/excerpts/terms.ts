// What a passage tells: its terms, each weighted by how likely its form makes it a fact.

import type { Passage, Speaker } from "./passages.js";

const WEIGHTS = { identifier: 8, number: 3, name: 2.5, date: 2.5, japanese: 1, word: 0.5 };

/** A customer's words cannot be looked up again, as a tool's can; a system prompt is sent anyway. */
const SPEAKER_WEIGHTS: Record<Speaker, number> = {
  Summary: 100,
  User: 1.5,
  Agent: 1.2,
  Assistant: 1,
  "Tool call": 0.3,
  "Tool error": 0.5,
  Tool: 0.1,
  System: 0.1,
};

const wordsOf = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Grammar and courtesy. */
const FUNCTION_WORDS = wordsOf(`
  a about after again all also am an and any anything are as at be because been before being both but by
  can could did do does doing done dont each else for from get got had has have having he her here him his how
  i if im in into is it its just let like me might more most much must my need no nor not now of off on once
  one only or other our out over own same shall she should so some something such than that thats the their
  them then there these they this those through to too under until up us very want was we well were what when
  where which while who whom why will with would you your
  alright bye fine good goodbye great hello help hey hi ok okay perfect please right sorry sounds sure thank
  thanks welcome yeah yep yes
  私 僕 何 方 下 頂 致 御 願 申 思 様 了解 承知 失礼`);

const NUMBERS_AND_DATES = wordsOf(`
  two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred thousand
  half quarter first second third noon midnight morning afternoon evening night today tonight tomorrow
  yesterday week weekend month year monday tuesday wednesday thursday friday saturday sunday
  january february march april june july august september october november december`);

const TOKEN =
  /(?<kanji>[\p{sc=Han}々ヶ]+)|(?<katakana>[\p{sc=Katakana}ー]{2,})|\p{sc=Hiragana}+|(?<word>(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー])[\p{L}\p{M}\p{N}]|(?<=\w)[-_.@:/+](?=\w))+)(?:['’][a-z]+)?/gu;
const QUOTED = /[「『“"]([^「『“"」』”]{2,40})[」』”"]/g;

function weightOfWord(word: string, opensSentence: boolean): number {
  const lower = word.toLowerCase();
  if (/[@_]|\d.*\d.*\d.*\d|^(?=.*\d)(?=.*[A-Z]).{5}/.test(word) && !word.includes(":"))
    return WEIGHTS.identifier;
  if (/\d/.test(word)) return WEIGHTS.number;
  if (NUMBERS_AND_DATES.has(lower)) return WEIGHTS.date;
  if (
    word.length < 2 ||
    FUNCTION_WORDS.has(lower) ||
    (lower.endsWith("n") && FUNCTION_WORDS.has(lower.slice(0, -1)))
  )
    return 0;
  return word !== lower && !opensSentence ? WEIGHTS.name : WEIGHTS.word;
}

export function termsOf({ speaker, text }: Passage): Map<string, number> {
  const terms = new Map<string, number>();
  const note = (term: string, weight: number): void => {
    if (weight > 0) terms.set(term, Math.max(terms.get(term) ?? 0, weight * SPEAKER_WEIGHTS[speaker]));
  };
  const normal = text.normalize("NFKC");
  for (const { groups: { kanji, katakana, word } = {}, index } of normal.matchAll(TOKEN)) {
    if (word) note(word.toLowerCase(), weightOfWord(word, index === 0));
    else if (katakana) note(katakana, WEIGHTS.name);
    // Longer compounds are more often names.
    else if (kanji && !FUNCTION_WORDS.has(kanji))
      note(kanji, WEIGHTS.japanese * Math.min(kanji.length - 0.7, 4));
  }
  for (const [, title = ""] of normal.matchAll(QUOTED)) note(title.toLowerCase(), WEIGHTS.name);
  return terms;
}
