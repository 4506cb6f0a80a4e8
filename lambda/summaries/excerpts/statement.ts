import type { Passage } from "./passages.js";
import { termsOf } from "./terms.js";
import { topicsOf, type Topics } from "./topics.js";

/** A passage, with what it tells and what it is about. */
export interface Statement extends Passage {
  readonly terms: ReadonlyMap<string, number>;
  /** Enough of each term to match its other forms. */
  readonly stems: ReadonlySet<string>;
  readonly topics: Topics;
}

const STEM_LENGTH = 5;

/** Japanese courtesies whose kanji would pass for a name, a date or a change: "今日は以上です" is "That's all". */
const SET_PHRASES =
  /(?:[今本]日?(?:の\S{1,4})?は)?(?:以上|大丈夫|結構)(?=です|でござ|。|$)|(?:お世話|参考|勉強)に(?=な[りっ])|色々/g;

/** Auxiliary verbs in kanji. With the word before, one would pass for a long name, as 案内致 in "案内致します". */
const AUXILIARIES = /致(?=し)|頂(?=[いきけく])|下(?=さい)|出来(?=[るまなれたて])|御座(?=い)|申し?上(?=げ)/g;

export function toStatement(passage: Passage): Statement {
  const text = passage.text.replace(SET_PHRASES, "");
  const terms = termsOf({ speaker: passage.speaker, text: text.replace(AUXILIARIES, "") });
  const stems = [...terms.keys()].map((term) => (/\d/.test(term) ? term : term.slice(0, STEM_LENGTH)));
  return { ...passage, terms, stems: new Set(stems), topics: topicsOf(text) };
}

export function overlap<Member>(some: ReadonlySet<Member>, others: ReadonlySet<Member>): Member[] {
  return [...some].filter((member) => others.has(member));
}

export function holdsId({ topics }: Statement): boolean {
  return [...topics.all].some((topic) => topic.startsWith("id "));
}
