// The API's rules, checked ahead of it so that no record is left half written.

import { firstBroken } from "../../client/rules.js";
import { jsonBytes } from "../../client/sizes.js";
import { noteTextRules } from "../../model/notes.js";
import {
  annotationsRule,
  type Rule,
  sessionRules,
  sizeRule,
  summaryRule,
  timeRule,
  turnLimitFor,
  turnRules,
} from "../../model/rules.js";
import { BadRecord, type Conversation, type FileTurn } from "./conversation.js";

function enforce(subject: string, rules: Rule[]): void {
  const failure = firstBroken(rules);
  if (failure) throw new BadRecord(`${subject}: ${failure.message}`);
}

function checkTurn(turn: FileTurn, index: number): void {
  const time = turn.createdAt ? Date.parse(turn.createdAt) : 0;
  enforce(`Message ${index + 1}`, [
    ...turnRules(turn, jsonBytes(turn.native)),
    annotationsRule(turn.annotations),
    timeRule("createdAt", time, Date.now()),
  ]);
}

export function checkLimits(conversation: Conversation): void {
  const { turns, summary } = conversation;
  enforce("The session", [
    ...sessionRules(conversation),
    summaryRule("its summary", summary?.text),
    sizeRule("it", turns.findLastIndex(({ role }) => role === "USER") + 1, turnLimitFor("USER"), "messages"),
    sizeRule("it", turns.length, turnLimitFor("ASSISTANT"), "messages"),
  ]);
  if (new Set(turns.map((turn) => turn.responseId)).size < turns.length) {
    throw new BadRecord("Two of the session's turns have the same response id.");
  }
  turns.forEach(checkTurn);
  conversation.notes?.forEach(({ text }, index) => enforce(`Note ${index + 1}`, noteTextRules(text)));
}
