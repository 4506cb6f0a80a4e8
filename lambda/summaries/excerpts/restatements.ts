// Finds where a customer replaces an earlier detail without a word of correction, such as by giving
// a second address.

import { holdsId, overlap, type Statement } from "./statement.js";
import { holdsFact } from "./terms.js";
import { PERSONAL, type Topic } from "./topics.js";

const QUESTION = /[?？]$|か[。．]?$|^(?:what|where|when|which|who|why|how)\b/i;

/** Asks for something to be done, and so may give a detail although it is a question. */
const REQUEST = /\b(?:send|ship|deliver|use|make|put|call me)\b|(?:送っ|届け|にし)て/i;

/** Asks to be told a detail, as in "Tell me the shop's address", and so does not give it. */
const INQUIRY =
  /\b(?:tell me|what(?:['’]s| is| are)|know (?:the|their|its))\b|教え|探し|知りたい|(?:[わ分]かります|あります|ございます|ありません|ないです)か/i;

/** Says what something is, as in "My plan is the yearly one". */
const DEFINITION = /\b(?:is|are|will be|should be)\b|(?<!で)は./i;

/** Says that things have changed, as in "I eat fish now", perhaps with no word of what was said before. */
const CHANGE =
  /(?<!\b(?:for|right|by) )\bnow[.!]?$|\b(?:these days|nowadays|from now on|as of|any ?more|i(?:['’]m| am)? now)\b|今は|現在は|今後は|これからは|になりました|変わりました/i;

/** The most terms that a passage can have and still count as a short answer to a question. */
const MAX_ANSWER_TERMS = 6;

/**
 * An answer may start up to three passages after its question, and may take two, as "Yes. Otley."
 * does.
 */
const ANSWER_REACH = 3;
const ANSWER_PASSAGES = 2;

function hasValue(statement: Statement): boolean {
  return statement.topics.hasValue || /\d/.test(statement.text) || holdsFact(statement);
}

export function tellsSomething(statement: Statement): boolean {
  const { speaker, text, terms } = statement;
  if (speaker !== "User" || (INQUIRY.test(text) && !statement.topics.hasValue)) return false;
  // A name in hiragana has no terms.
  const hasSubject = terms.size > 0 || statement.topics.all.has("name");
  return hasValue(statement) || (hasSubject && (!QUESTION.test(text) || REQUEST.test(text)));
}

/**
 * Whether a statement names a topic but leaves the value to what the customer says next, as "What
 * is your address?" and "I have moved." do.
 */
export function leadsIn(statement: Statement): boolean {
  const { speaker, text, topics } = statement;
  if (topics.all.size === 0 || hasValue(statement)) return false;
  return speaker === "User"
    ? !QUESTION.test(text) && !INQUIRY.test(text)
    : QUESTION.test(text) || /\byour\b|ください/i.test(text);
}

/** The positions of the customer's short answer to a lead-in: none if it is yet to come, undefined if there is none. */
function answerTo(statements: readonly Statement[], leadIn: number): number[] | undefined {
  const following = statements.slice(leadIn + 1, leadIn + 1 + ANSWER_REACH);
  const gap = following.findIndex(({ speaker }) => speaker === "User");
  if (gap < 0) return following.length < ANSWER_REACH ? [] : undefined;

  const answer: number[] = [];
  for (let at = leadIn + 1 + gap; answer.length < ANSWER_PASSAGES; at++) {
    const statement = statements[at];
    if (statement?.speaker !== "User" || statement.terms.size > MAX_ANSWER_TERMS) break;
    answer.push(at);
    if (statement.terms.size > 0) break;
  }
  return answer.length > 0 ? answer : undefined;
}

function sharesTopic(earlier: Statement, topics: ReadonlySet<Topic>): boolean {
  const shared = overlap(earlier.topics.all, topics);
  if (earlier.speaker === "User") return shared.length > 0;
  // Anyone else may have repeated the customer's old value.
  if (earlier.speaker === "Summary") return shared.some((topic) => PERSONAL.includes(topic));
  return hasValue(earlier) && shared.some((topic) => topic !== "choice");
}

/** Kanji also spell verbs, such as the 利用 of "利用できる", and two sentences with one verb need not share a subject. */
function isVerbIn({ text }: Statement, stem: string): boolean {
  if (!/^\p{sc=Han}+$/u.test(stem) || text.includes(`${stem}は`)) return false;
  return stem.length === 1 || new RegExp(`${stem}(?:[しすさ]|でき|いた)`).test(text);
}

/** A mere mention does not replace a value: "I am waiting for my order" leaves the order's id standing. */
function sharesSubject(earlier: Statement, later: Statement): boolean {
  if (earlier.speaker !== "User") return false;
  const isShared = overlap(earlier.stems, later.stems).some((stem) => !isVerbIn(later, stem));
  if (!isShared) return !holdsId(earlier) && CHANGE.test(later.text);
  return !hasValue(earlier) || hasValue(later) || DEFINITION.test(later.text);
}

/** For each statement, the positions of the later ones that may replace it. */
export function restatementsOf(statements: readonly Statement[]): number[][] {
  const restatements = statements.map((): number[] => []);

  statements.forEach((later, at) => {
    const tells = tellsSomething(later);
    // The lead-in stays too, or the next run could not tell what the answer is about.
    const answer = leadsIn(later) ? answerTo(statements, at) : undefined;
    if (!tells && !answer) return;

    statements.slice(0, at).forEach((earlier, position) => {
      if (earlier.text === later.text) return;
      const sameTopic = sharesTopic(earlier, later.topics.all);
      if (sameTopic || (tells && sharesSubject(earlier, later))) restatements[position]?.push(at);
      if (sameTopic && answer) restatements[position]?.push(...answer);
    });
  });
  return restatements;
}
