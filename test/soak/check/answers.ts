// Two answers to one message: the one whose first turn is stored wins whole, and what the other did or showed is set aside.

import type { Wire } from "../../support/dynamodb/engine.js";
import { isAcknowledged, messageIdOf, type SentTurn, type SessionRecord, tagOf, tagsIn } from "../ledger.js";
import { findingsOf, type Findings } from "./finding.js";

const copiesOf = (sent: SentTurn, turns: Wire[]) => turns.filter((turn) => tagsIn(turn).has(tagOf(sent)));

/** A queued reply has been shown to the customer. */
const isOnRecord = (sent: SentTurn) =>
  isAcknowledged(sent) || (sent.isToolWork && sent.outcome === "refused");

/** The turns of the answers that lost. `turns` are the session's stored ones. */
export function losersIn(session: SessionRecord, turns: Wire[]): SentTurn[] {
  const rivals = session.turns.filter(({ rival, removedBy }) => rival && !removedBy);
  const winners = rivals.filter(
    (sent) =>
      sent.responseId.endsWith(":1") &&
      copiesOf(sent, turns).some(({ response_id }) => response_id === sent.responseId),
  );
  return rivals.filter((sent) =>
    winners.some((first) => messageIdOf(first) === messageIdOf(sent) && first.rival !== sent.rival),
  );
}

export function* checkLosers(session: SessionRecord, turns: Wire[]): Findings {
  const found = findingsOf(session.sessionId);
  const losers = losersIn(session, turns);
  for (const sent of losers) {
    const name = `${sent.responseId} of ${sent.rival}, which lost,`;
    const copies = copiesOf(sent, turns);
    if (copies.some(({ superseded }) => !superseded))
      yield found("answers mixed", `${name} is in the answer`);
    if (copies.length > 1) yield found("doubled", `${name} is stored ${copies.length} times`);
    if (sent.outcome === "stored") yield found("answers mixed", `${name} was said to be stored`);
    if (isOnRecord(sent) && copies.length === 0) yield found("off the record", `${name} is not kept`);
  }
  for (const turn of turns.filter(({ superseded }) => superseded)) {
    if (!losers.some((sent) => isOnRecord(sent) && tagsIn(turn).has(tagOf(sent))))
      yield found("never accepted", `${turn.response_id} is nothing that a losing answer did or showed`);
  }
}
