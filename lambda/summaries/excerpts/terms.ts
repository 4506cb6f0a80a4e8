// What a passage tells: its terms, each weighted by how likely its form makes it a fact.

import type { Passage, Speaker } from "./passages.js";

const WEIGHTS = {
  /** An order id, a phone number, an email address. */
  identifier: 8,
  number: 3,
  name: 2.2,
  date: 2,
  /** Perhaps a name: a capital that opens a sentence, or a short word of kanji that marks a destination. */
  possibleName: 1.5,
  digit: 0.8,
  word: 0.3,
};

/** Past this many identifiers a passage is a listing, and must not crowd out what was said. */
const MAX_IDENTIFIERS = 4;

/** A customer's words cannot be looked up again, as a tool's can, and a system prompt is sent anyway. */
const SPEAKER_WEIGHTS: Record<Speaker, number> = {
  Summary: 100,
  User: 1.3,
  Attachment: 1.3,
  Agent: 1.2,
  Assistant: 1,
  "Tool error": 0.5,
  "Tool call": 0.3,
  Tool: 0.1,
  System: 0.1,
};

const wordsOf = (list: string): Set<string> => new Set(list.trim().split(/\s+/));

/** Grammar and courtesy. */
const FUNCTION_WORDS = wordsOf(`
  a about after again all also am an and any anything are aren as at be because been before being both but by
  can could couldn did didn do does doesn doing don done dont each else for from get got had has have haven
  having he her here him his how i if im in into is isn it its just let like me might more most much must my
  need no nor not now of off on once one only or other our out over own same shall she should so some something
  such than that thats the their them then there these they this those through to too under until up us very
  want was wasn we well were what when where which while who whom why will with won would wouldn you your
  alright bye fine good goodbye great hello help hey hi ok okay perfect please right sorry sounds sure thank
  thanks welcome yeah yep yes
  私 僕 何 方 下 頂 致 御 願 申 訳 思 様 了解 承知 失礼`);

const NUMBERS_AND_DATES = wordsOf(`
  two three four five six seven eight nine ten eleven twelve fifteen twenty thirty forty fifty hundred thousand
  half quarter first second third noon midnight morning afternoon evening night today tonight tomorrow
  yesterday week weekend month year monday tuesday wednesday thursday friday saturday sunday
  january february march april june july august september october november december
  今日 本日 明日 明後日 昨日 今週 来週 先週 今月 来月 先月 午前 午後`);

const TOKEN =
  /(?<kanji>[\p{sc=Han}々ヶ]+)|(?<katakana>[\p{sc=Katakana}ー]{2,})|\p{sc=Hiragana}+|(?<word>(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー])[\p{L}\p{M}\p{N}]|(?<=\w)[-_.@:/+](?=\w))+)(?:['’][a-z]+)?/gu;

/** What makes one fact together: "One Piece", "March 4th", kanji beside katakana, a title in quotes. */
const PHRASE =
  /[「『“"][^「『“"」』”]{2,40}[」』”"]|\b(?!I\b)[A-Z\d][\w:]* (?:of )?(?:(?!I\b)[A-Z\d]\w*|[ap]m\b)(?: [A-Z]\w*)*|\p{sc=Han}{2}[\p{sc=Katakana}ー]{2,}|[\p{sc=Katakana}ー]{2}\p{sc=Han}{2,}/gu;

const IDENTIFIER = /^(?!\d\d?:\d\d)(?:.*[@_]|(?:\D*\d){4}|(?=.*\d)(?=.*[A-Z]).{5})/;

/** Addresses, stations, shops, people and volumes. */
const NAME_SUFFIX = /.[都道府町村店屋社様巻]$|.[県市区駅]/;

function weightOfWord(word: string, opensSentence: boolean): number {
  const lower = word.toLowerCase();
  if (IDENTIFIER.test(word)) return WEIGHTS.identifier;
  if (/\d/.test(word)) return word.length > 1 ? WEIGHTS.number : WEIGHTS.digit;
  if (NUMBERS_AND_DATES.has(lower)) return WEIGHTS.date;
  if (word.length < 2 || FUNCTION_WORDS.has(lower)) return 0;
  if (word === lower) return WEIGHTS.word;
  return opensSentence ? WEIGHTS.possibleName : WEIGHTS.name;
}

/** Japanese has no capitals, but its names are long compounds, or show by what follows them. */
function weightOfKanji(compound: string, particle: string): number {
  if (FUNCTION_WORDS.has(compound)) return 0;
  if (NUMBERS_AND_DATES.has(compound)) return WEIGHTS.date;
  if (NAME_SUFFIX.test(compound)) return 2 * WEIGHTS.name;
  if (compound.length > 2) return WEIGHTS.name;
  const isDestination = compound.length === 2 && /[にへ]/.test(particle);
  return isDestination ? WEIGHTS.possibleName : compound.length * WEIGHTS.word;
}

function* weightedTerms(text: string): Generator<[string, number]> {
  for (const { groups: { kanji, katakana, word } = {}, index } of text.matchAll(TOKEN)) {
    if (word) yield [word, weightOfWord(word, index === 0)];
    if (katakana) yield [katakana, katakana.length > 6 ? 2 * WEIGHTS.name : WEIGHTS.name];
    if (kanji) yield [kanji, weightOfKanji(kanji, text.charAt(index + kanji.length))];
  }
  for (const [phrase] of text.matchAll(PHRASE)) yield [phrase, WEIGHTS.name];
}

/** That a file was sent matters as much as an id, whatever its name looks like. */
function fileNamesIn(text: string): [string, number][] {
  return text.split(", ").map((name) => [name, WEIGHTS.identifier]);
}

/** Whether it holds a name, a number or a date. A capital that opens a sentence does not count. */
export function holdsFact({ speaker, terms }: Passage & { terms: ReadonlyMap<string, number> }): boolean {
  return [...terms.values()].some((weight) => weight >= WEIGHTS.date * SPEAKER_WEIGHTS[speaker]);
}

export function termsOf({ speaker, text }: Passage): Map<string, number> {
  const terms = speaker === "Attachment" ? fileNamesIn(text) : [...weightedTerms(text.normalize("NFKC"))];
  const found = terms.filter(([, weight]) => weight > 0);
  // Each sentence of a narrative was already judged worth saying.
  if (speaker === "Summary") found.push([text, WEIGHTS.word]);
  const identifiers = found.filter(([, weight]) => weight === WEIGHTS.identifier).length;
  const scale = SPEAKER_WEIGHTS[speaker] * Math.min(1, MAX_IDENTIFIERS / identifiers) ** 2;
  // Ascending, so that a term that occurs twice ends with its greater weight.
  found.sort(([, a], [, b]) => a - b);
  return new Map(found.map(([term, weight]) => [term.toLowerCase(), weight * scale]));
}
