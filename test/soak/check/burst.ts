// A burst gets a reply. Outside an outage its tool runs once, and one reply has read every message.

import type { Wire } from "../../support/dynamodb/engine.js";
import type { SessionRecord } from "../ledger.js";
import { findingsOf, type Findings } from "./finding.js";

/** Which handlers get to save is up to the race, so these are not in the ledger one by one. */
export const answersBurst = ({ turns }: SessionRecord, turn: Wire) =>
  turns.some(({ isInBurst, responseId }) => isInBurst && responseId === turn.reply_to);

/** `turns` are the session's stored ones. */
export function* checkBurst(session: SessionRecord, turns: Wire[]): Findings {
  if (!session.burst) return;
  const found = findingsOf(session.sessionId);
  const { toolRuns, metOutage, replies } = session.burst;
  const answers = turns.filter((turn) => answersBurst(session, turn));

  if (replies.length === 0) yield found("unanswered", "its burst got no reply");
  for (const { messageId, content } of replies)
    if (!answers.some((turn) => turn.content === content)) yield found("lost", `the reply to ${messageId}`);
  if (metOutage) return;

  const results = answers.filter(({ role }) => role === "TOOL");
  if (toolRuns !== 1) yield found("tool runs", `its burst ran the tool ${toolRuns} times`);
  if (results.length !== toolRuns) yield found("off the record", `${results.length} results are stored`);
  const length = session.turns.filter(({ isInBurst }) => isInBurst).length;
  if (replies.length > 0 && !replies.some(({ covers }) => covers.length === length))
    yield found("unanswered", "no reply has read all of its burst");
  if (new Set(replies.map(({ messageId }) => messageId)).size < replies.length)
    yield found("doubled", "a message of its burst got two replies");
}
