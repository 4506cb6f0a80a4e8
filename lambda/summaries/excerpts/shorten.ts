// For when room is short: splits a passage into clauses, and trims the courtesy from around each.

import { mayCorrect } from "./corrections.js";
import { leadsIn, tellsSomething } from "./restatements.js";
import { type Statement, toStatement } from "./statement.js";
import { PERSONAL } from "./topics.js";

/**
 * These openings hold no negation, condition or promise, since dropping one of those would change
 * the meaning.
 */
const ENGLISH_OPENING =
  /^(?:(?:(?:can|could|would|will|do) you|(?:how|what) about|what do you think (?:of|about)|(?:would )?like(?= to| an?)|a|an|the(?= \D)|i|we|you|it|there|that|this|my|your|me|am|is|are|have|to|want|need|please|ok|okay|alright|well|so|and|also|just|yes|sure|great|thanks|hi|hello|found|confirm|following|help|find|looking|for)(?:['’](?:s|d|m|ve|re))?[,:]? )+(?=\S)/i;
const ENGLISH_CLOSING = /(?:,? (?:please|for me|for you|thanks|thank you|as well|then))+(?=[.!?]?$)/i;

const JAPANESE_OPENING =
  /^(?:(?:そうしますと|それと|それから|あと|また|次に|最後に|はい|ちなみに)[、，]|(?:それ)?では[、，]?)+/;
/** Only the polite affirmative endings of verbs that add nothing to their object. */
const JAPANESE_CLOSING =
  /(?:(?:(?:など)?は?いかが|でよろしい|[をも]?(?:教えて|探して|お願い|知りたい)|[はが](?:あり|ござい)(?=ます)|[とに]な(?:り|って)|でござい|にして|と思(?:い|って))(?:いただけ|いただき|頂け|もらえ|欲しい|ほしい|たい|いたし|致し|おり|し|いる?)*(?:ます|ください|下さい|[のん]?です|でしょう)+|(?:な?[のん])?(?:です|でしょう))[かねよが]?(?=[。．！？?、，]?$)/;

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

function clausesOf(statement: Statement): Statement[] {
  const clauses = CONDITION.test(statement.text) ? [statement.text] : statement.text.split(CLAUSE_END);
  return clauses.map((clause) => reworded(statement, clause));
}

function withoutCourtesies(statement: Statement): Statement {
  return reworded(statement, trimmed(statement.text) || statement.text);
}

function reworded(statement: Statement, text: string): Statement {
  return text === statement.text ? statement : toStatement({ speaker: statement.speaker, text });
}

/**
 * Whether `parts` still show the topics of `statement`. The next run sees only the parts, and needs
 * the topics to notice when the customer replaces a detail.
 */
function standFor(parts: Statement[], statement: Statement): boolean {
  if (statement.speaker !== "User" && leadsIn(statement) && !parts.some(leadsIn)) return false;
  if (!tellsSomething(statement)) return true;
  return [...statement.topics.all].every((topic) => {
    const showing = parts.filter(({ topics }) => topics.all.has(topic));
    return PERSONAL.includes(topic) ? showing.length === parts.length : showing.length > 0;
  });
}

function trimmedIfClear(statement: Statement): Statement {
  const short = withoutCourtesies(statement);
  return standFor([short], statement) ? short : statement;
}

/** Splits a statement into clauses and drops their courtesies, as far as its meaning allows. */
export function shorten(statement: Statement): Statement[] {
  if (["Summary", "Attachment"].includes(statement.speaker) || mayCorrect(statement)) return [statement];
  const clauses = clausesOf(statement);
  const shortest = clauses.map(withoutCourtesies);
  if (standFor(shortest, statement)) return shortest;
  return (standFor(clauses, statement) ? clauses : [statement]).map(trimmedIfClear);
}
