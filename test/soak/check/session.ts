// Holds a session that was not erased to the guarantees in docs/api.md, with the exceptions stated there.

import { generationOf, KEY_PREFIXES, META, turnIdOf } from "../../../model/keys.js";
import type { Wire } from "../../support/dynamodb/engine.js";
import {
  attemptKey,
  due,
  isAcknowledged,
  type Ledger,
  markOf,
  marksIn,
  type SessionRecord,
  tagOf,
  tagsIn,
} from "../ledger.js";
import { checkLosers, losersIn } from "./answers.js";
import { answersBurst, checkBurst } from "./burst.js";
import { findingsOf, type Findings } from "./finding.js";

/** How many other turns must be counted during a turn's attempts before `turnCount` may be off. */
const COUNTED_TURNS_REMEMBERED = 16;

/** `items` is the session's partition. */
export function* checkSession(session: SessionRecord, items: Wire[], attempts: Ledger["attempts"]): Findings {
  const { sessionId } = session;
  const found = findingsOf(sessionId);
  const meta = items.find(({ sk }) => sk === META);
  // Reads show the current generation alone.
  const turns = items.filter(
    (item) => item.sk.startsWith(KEY_PREFIXES.turn) && generationOf(item) === meta?.generation,
  );
  const losers = losersIn(session, turns);
  const standing = session.turns.filter(
    (sent) => !losers.includes(sent) && (!sent.removedBy || sent.removedBy === "redaction"),
  );
  const copiesOf = (responseId: string) => turns.filter((turn) => turn.response_id === responseId);

  const isLive = meta !== undefined && meta.erased_at === undefined;
  if (!isLive && due(session).length > 0) yield found("lost", "the session itself");
  if (isLive && meta.customer_id !== session.customerId) yield found("wrong session", "it has another owner");
  for (const item of items) {
    if ([...marksIn(JSON.stringify(item))].some((mark) => mark !== markOf(sessionId)))
      yield found("wrong session", `${item.sk} holds another session's text`);
  }
  for (const turn of turns) {
    const { response_id } = turn;
    const removed = session.turns.find((sent) => sent.removedBy && tagsIn(turn).has(tagOf(sent)));
    const sent = standing.find(({ responseId }) => responseId === response_id);
    if (removed) yield found("came back", `${response_id} is stored after its ${removed.removedBy}`);
    else if (!turn.superseded && !answersBurst(session, turn) && (!sent || sent.outcome === "refused"))
      yield found("never accepted", `${response_id} is stored`);
    if (turn.reply_to && copiesOf(turn.reply_to).length === 0)
      yield found("answer alone", `${response_id} is stored without its message`);
  }
  yield* checkLosers(
    session,
    turns.filter((turn) => !answersBurst(session, turn)),
  );
  yield* checkBurst(session, turns);

  let latest = { sk: "", response_id: "" };
  for (const {
    responseId,
    role,
    content,
    ids,
    hasTwoTimes,
    isInBurst,
    isToolWork,
    removedBy,
  } of standing.filter(isAcknowledged)) {
    const copies = copiesOf(responseId);
    const [turn] = copies;
    if (!turn) {
      yield found(isToolWork ? "off the record" : "lost", responseId);
      continue;
    }
    if (copies.length > 1) yield found("doubled", `${responseId} is stored ${copies.length} times`);
    else if (ids.some((id) => id !== turnIdOf(turn))) yield found("altered", `${responseId} changed its id`);
    if (turn.role !== role || turn.content !== (removedBy ? undefined : content))
      yield found("altered", responseId);
    if (turn.sk < latest.sk) yield found("reordered", `${responseId} is before ${latest.response_id}`);
    if (!hasTwoTimes && !isInBurst) latest = turn;
  }

  const retried = session.turns.filter(
    ({ responseId }) => attempts.get(attemptKey(sessionId, responseId))! > 1,
  );
  const abandoned =
    standing.filter(({ outcome }) => outcome === "unanswered").length + (session.burst?.failures ?? 0);
  const leeway = abandoned + (turns.length > COUNTED_TURNS_REMEMBERED ? retried.length : 0);
  if (isLive && Math.abs(meta.turn_count - turns.length) > leeway)
    yield found("miscounted", `turnCount is ${meta.turn_count} for ${turns.length} turns`);

  for (const winners of session.claims) if (winners !== 1) yield found("handoff", `${winners} claims won`);
  if (meta?.handoff?.status !== (session.claims.length > 0 ? "CLOSED" : undefined))
    yield found("handoff", `it is ${meta?.handoff?.status} after its release`);
}

/** An erased session's watcher may stop short, but may repeat nothing. */
export function* checkWatcher(session: SessionRecord): Findings {
  const { sessionId, watched, erasure } = session;
  if (!watched) return;
  for (const tag of new Set([...(erasure ? [] : due(session).map(tagOf)), ...watched])) {
    const times = watched.filter((each) => each === tag).length;
    if (times !== 1) yield { kind: "watcher", detail: `${sessionId}: it saw ${tag} ${times} times` };
  }
}
