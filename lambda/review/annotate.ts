// Merges annotations into a turn, and acts on the vote among them.

import { firstBroken } from "../../client/rules.js";
import { asAnnotations, type Vote, voteOf } from "../../model/annotations.js";
import { noSuchTurn, unavailable } from "../../model/errors.js";
import type { MetaItem, TurnItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import type { PrivacyActions } from "../../model/lambda-calls.js";
import { VOTES_DOWN, VOTES_UP } from "../../model/metrics.js";
import { isTurnRewound } from "../../model/rewinds.js";
import { annotationsRule } from "../../model/rules.js";
import { fromJson, toJson } from "../../model/values.js";
import { unpackItem } from "../shared/gzip.js";
import { emitMetric } from "../shared/metrics.js";
import { Refusal } from "../shared/refusal.js";
import { metaOf, readLiveMeta, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { turnWithId, turnWithResponseId } from "../shared/turns.js";
import { updateIf } from "../shared/update.js";
import { flagSession, withdrawFlag } from "./flags.js";
import { keepIfVotedDown } from "./replaced.js";

type Action = PrivacyActions["annotate"];

const MAX_ATTEMPTS = 8;
const NO_SUCH_TURN = noSuchTurn("responseId", "must name a stored turn that has not been redacted");

function voteOn(turn: TurnItem): Vote | null {
  return voteOf(fromJson(turn.annotations));
}

function merged(turn: TurnItem, patch: object | null): object | undefined {
  if (patch === null) return undefined;
  const entries = Object.entries({ ...asAnnotations(fromJson(turn.annotations)), ...patch });
  const kept = entries.filter(([key, value]) => value !== null || !Object.hasOwn(patch, key));
  return kept.length > 0 ? Object.fromEntries(kept) : undefined;
}

/** Gives nothing if the turn has changed since it was read. */
function write(turn: TurnItem, annotations: object | undefined): Promise<TurnItem | undefined> {
  const failure = firstBroken([annotationsRule(annotations)]);
  if (failure) throw new Refusal(failure);
  const asRead = turn.annotations ? "annotations = :read" : "attribute_not_exists(annotations)";
  const values = { ":read": turn.annotations, ":merged": toJson(annotations) };
  return updateIf(SESSIONS_TABLE, turn, {
    update: annotations ? "SET annotations = :merged" : "REMOVE annotations",
    condition: `attribute_exists(pk) AND attribute_not_exists(redacted) AND ${asRead}`,
    values: (turn.annotations ?? annotations) ? values : undefined,
  });
}

/** Makes the turn's flag match its vote, and again if another vote came meanwhile. */
async function settleFlag(meta: MetaItem, turn: TurnItem): Promise<void> {
  const cause = { reason: "THUMBS_DOWN", turn_id: turnIdOf(turn) } as const;
  await (voteOn(turn) === "down" ? flagSession : withdrawFlag)(meta, cause);
  const latest = await turnWithId(meta, cause.turn_id);
  if (latest && !latest.redacted && voteOn(latest) !== voteOn(turn)) await settleFlag(meta, latest);
}

async function actOnVote(meta: MetaItem, before: TurnItem, turn: TurnItem): Promise<void> {
  const vote = voteOn(turn);
  if (vote && vote !== voteOn(before)) emitMetric(vote === "up" ? VOTES_UP : VOTES_DOWN, 1);
  await settleFlag(meta, turn);
  if (vote !== "down") return;
  // A regeneration that follows at once may have read the turn before the vote was on it.
  const latest = await metaOf({ sessionId: meta.session_id, generation: meta.generation });
  if (latest && isTurnRewound(latest, turn)) await keepIfVotedDown(latest, turn);
}

export async function annotateTurn({
  sessionId,
  responseId,
  json,
}: Action["input"]): Promise<Action["output"]> {
  const patch = fromJson(json) as object | null;
  const meta = await readLiveMeta(sessionId);
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const before = await turnWithResponseId(meta, responseId);
    if (!before || before.redacted) throw new Refusal(NO_SUCH_TURN);
    const turn = await write(before, merged(before, patch));
    if (!turn) continue;
    if (patch === null || "vote" in patch) await actOnVote(meta, before, turn);
    return { meta, turn: unpackItem(turn) };
  }
  throw new Refusal(unavailable("others are annotating the turn"));
}
