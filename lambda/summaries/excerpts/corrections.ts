// Finds what takes back or changes an earlier passage, so that the earlier one is never shown alone.

import type { Passage, Speaker } from "./passages.js";
import { holdsId, overlap, type Statement } from "./statement.js";
import { holdsFact } from "./terms.js";

/** Says outright that something earlier no longer stands, often without saying what. */
const RETRACTION =
  /\b(?:actually|instead|never ?mind|nvm|i meant?|correction|(?:scratch|forget|ignore|disregard|undo|cancel|stop|keep|leave) (?:it|that|this|them|what|my last)|changed? (?:my mind|of plans?)|second thoughts?|after all|no longer|take (?:that|it) back|my (?:mistake|bad)|typo|oops|hold (?:on|off)|make (?:it|that)|(?:do not|don['’]?t) \w+ (?:it|that|them))\b|(?<!\b(?:please|to|the|can|will|while you) )\bwait\b|やっぱ|やはり|訂正|撤回|間違|ではなく|じゃなく|ないで(?!す|しょ)|待って|やめ|取りやめ|なしで|気が変わ/i;

/** May contradict what was just said, or an earlier passage about the same thing. */
const NEGATION =
  /\b(?:no(?! problem| worries)|nope|not|never|cannot|dont|wrong|incorrect|mistake|rather|cancel\w*|change\w*|switch|update)\b|n['’]t\b|いいえ|いえ、|違|変更|変え|取り?消|キャンセル|不要|結構です|(?<!申し訳(?:ござい|あり)|すみ|すい)ません(?!か)/i;

/** From a customer, an apology often opens a correction. From the shop it is only courtesy. */
const APOLOGY = /\bsorry\b|すみません|すいません|ごめん/i;

const PEOPLE: readonly Speaker[] = ["User", "Assistant", "Agent", "Summary"];

export function mayCorrect({ speaker, text }: Passage): boolean {
  if (speaker === "User" && APOLOGY.test(text)) return true;
  return PEOPLE.includes(speaker) && (RETRACTION.test(text) || NEGATION.test(text));
}

/**
 * Whether a retraction leaves an earlier id alone: "Actually, make it Friday" does not change "My
 * order is A-88213". If it counted as a correction, the id could be kept only with every later
 * change of date, and a long conversation would lose it.
 */
function spares(retraction: Statement, earlier: Statement): boolean {
  const givesId = holdsId(earlier) && /\bis\b|は/.test(earlier.text);
  const mayGiveId = holdsId(retraction) || /\d{3}/.test(retraction.text);
  return givesId && !mayGiveId && (retraction.topics.hasValue || holdsFact(retraction));
}

/** For each statement, the positions of the later ones that may correct it. */
export function correctionsOf(statements: readonly Statement[]): number[][] {
  const companions = statements.map((): number[] => []);

  statements.forEach((later, at) => {
    const { speaker, text, stems } = later;
    if (!mayCorrect({ speaker, text })) return;

    const shared = statements.slice(0, at).map((earlier) => overlap(stems, earlier.stems));
    const namesItsTarget = shared.flat().some((stem) => /\d{3}/.test(stem));
    const couldMeanAnything = speaker === "User" && RETRACTION.test(text) && !namesItsTarget;
    statements.slice(0, at).forEach((earlier, position) => {
      const isNear = position === at - 1 || shared[position]?.length !== 0;
      if (isNear || (couldMeanAnything && !spares(later, earlier))) companions[position]?.push(at);
    });
    // As in "That's wrong. It's 4471."
    if (statements[at + 1]?.speaker === speaker && stems.size < 3) companions[at]?.push(at + 1);
  });
  return companions;
}
