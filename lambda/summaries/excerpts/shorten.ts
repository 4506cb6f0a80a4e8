// For when room is short: parts a passage into clauses, and trims the courtesy from around each.

import { mayCorrect } from "./corrections.js";
import type { Passage } from "./passages.js";

/** No negation, condition or promise is among these: without one, the rest would mean something else. */
const ENGLISH_OPENING =
  /^(?:(?:(?:can|could|would|will|do) you|(?:how|what) about|what do you think (?:of|about)|(?:would )?like(?= to| an?)|a|an|the(?= \D)|i|we|you|it|there|that|this|my|your|me|am|is|are|have|to|want|need|please|ok|okay|alright|well|so|and|also|just|yes|sure|great|thanks|hi|hello|found|confirm|following|help|find|looking|for)(?:['’](?:s|d|m|ve|re))?[,:]? )+(?=\S)/i;
const ENGLISH_CLOSING = /(?:,? (?:please|for me|for you|thanks|thank you|as well|then))+(?=[.!?]?$)/i;

const JAPANESE_OPENING =
  /^(?:(?:そうしますと|それと|それから|あと|また|次に|最後に|はい|ちなみに)[、，]|(?:それ)?では[、，]?)+/;
/** Only the polite affirmative endings of verbs that add nothing to their object. */
const JAPANESE_CLOSING =
  /(?:(?:(?:など)?は?いかが|でよろしい|[をも]?(?:教えて|探して|お願い|知りたい)|[はが](?:あり|ござい)(?=ます)|[とに]な(?:り|って)|でござい|にして|と思(?:い|って))(?:いただけ|いただき|頂け|もらえ|欲しい|ほしい|たい|いたし|致し|おり|し|いる?)*(?:ます|ください|下さい|[のん]?です|でしょう)+|[のん]?(?:です|でしょう))[かねよが]?(?=[。．！？?、，]?$)/;

/** A capital inside the opening may start a name, as in "How about The Promised Neverland?" */
function withoutOpening(text: string): string {
  const opening = ENGLISH_OPENING.exec(text)?.[0] ?? "";
  const name = opening.search(/(?<= )(?!I\b)[A-Z]/);
  return text.slice(name < 0 ? opening.length : name);
}

function trimmed(clause: string): string {
  return withoutOpening(clause)
    .replace(ENGLISH_CLOSING, "")
    .replace(JAPANESE_OPENING, "")
    .replace(/(?<=か)[。．]$/, "？")
    .replace(JAPANESE_CLOSING, "")
    .replace(/[、，]$/, "。");
}

/** Only where both sides are long enough to stand alone. */
const CLAUSE_END =
  /(?=[ ,、，])(?:(?<=.{15}),? (?:and|which) (?=[a-z].{15})|(?<=.{10}), (?=[a-z].{15})|(?<=.{15}) (?:called|named|located (?:at|in)) |(?<=.{4})[、，](?=.{6}))/;
const CONDITION =
  /\b(?:if|unless|when|once|until|only|except|provided|either|or)\b|なら|たら|れば|場合|以外/i;

export function shorten(passage: Passage): Passage[] {
  const { speaker, text } = passage;
  if (speaker === "Summary" || mayCorrect(passage)) return [passage];
  const clauses = CONDITION.test(text) ? [text] : text.split(CLAUSE_END);
  return clauses.map((clause) => ({ speaker, text: trimmed(clause) || clause }));
}
