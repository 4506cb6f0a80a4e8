// Stores turns through the API, in order. A live save, a client that catches up and the replay all go through
// `deliver`, so they agree on what a lost race keeps and on what a guardrail blocks.

import type { Context } from "../../model/api.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";
import type { Transport } from "../api/transport.js";
import type { FieldCall, FieldCalls, TurnResult } from "../api/wire.js";
import { ANOTHER_ANSWER, isMemoryError, MemoryError } from "../errors.js";
import { setAside } from "../exchange/answer.js";
import { stillToBlock } from "../exchange/pending.js";
import type { OutgoingTurn, SavedTurn, SessionStart } from "../exchange/types.js";
import { jsonBytes } from "../sizes.js";
import { owned } from "./link.js";

const MAX_REQUEST_BYTES = 800_000;
const MAX_REQUEST_TURNS = 100;

export interface Route {
  readonly transport: Pick<Transport, "send">;
  readonly session: SessionStart;
  readonly deadline: AbortSignal;
  /** A first attempt is undated, so that the server's clock orders it. */
  readonly isDated: boolean;
}

export interface Delivery {
  /** The first of the turns. */
  readonly stored: readonly TurnResult[];
  /** Why the API will never take the next. */
  readonly refusal?: MemoryError;
  /** With `outage`: what is still to be delivered. After a refusal, that is what was being set aside. */
  readonly left: readonly OutgoingTurn[];
  readonly outage?: MemoryError;
}

export function appendCall({ session, isDated }: Route, turn: OutgoingTurn & Partial<SavedTurn>): FieldCall {
  const { blocks, resumes, savedAt, createdAt, ...input } = turn;
  return { field: "appendTurn", args: { ...input, ...(isDated && { createdAt }), ...owned(session) } };
}

/** A request's fields go on after one fails, so turns share one only if each `follows` the last. */
function inRequests(turns: readonly OutgoingTurn[]): OutgoingTurn[][] {
  const requests: OutgoingTurn[][] = [];
  let bytes = 0;
  for (const turn of turns) {
    const last = turn.follows && !turn.blocks ? requests.at(-1) : undefined;
    bytes += jsonBytes(turn);
    if (last && last.length < MAX_REQUEST_TURNS && bytes <= MAX_REQUEST_BYTES) last.push(turn);
    else {
      requests.push([turn]);
      bytes = jsonBytes(turn);
    }
  }
  return requests;
}

async function sendOne({ transport, deadline }: Route, call: FieldCall): Promise<unknown> {
  const [result] = await transport.send([call], deadline);
  if (isMemoryError(result)) throw result;
  return result;
}

/** Before the stopped reply is stored: that ends the exchange, and nothing would come back to block its cause. */
async function block(route: Route, stopped: OutgoingTurn): Promise<void> {
  const { sessionId, customerId } = route.session;
  const args = { sessionId, customerId, maxTurns: MAX_PAGE_SIZE };
  const responseIds = stillToBlock(
    stopped,
    (await sendOne(route, { field: "loadContext", args })) as Context,
  );
  if (responseIds.length > 0) await sendOne(route, { field: "blockTurns", args: { sessionId, responseIds } });
}

async function append(route: Route, turns: OutgoingTurn[], stored: TurnResult[]): Promise<void> {
  if (turns[0]?.blocks) await block(route, turns[0]);
  const calls = turns.map((turn) => appendCall(route, turn)) as unknown as FieldCalls;
  const results = (await route.transport.send(calls, route.deadline)) as (TurnResult | MemoryError)[];
  results.forEach((result, at) => {
    const { replyTo, answerId } = turns[at] ?? {};
    // The API takes another run's final reply for a duplicate if the words are the same. Only that run may send it.
    const hasLost = isMemoryError(result)
      ? replyTo && result.errorType === "ResponseIdConflict"
      : answerId && result.turn.answerId !== answerId;
    if (hasLost) throw new MemoryError(ANOTHER_ANSWER);
    if (isMemoryError(result)) throw result;
    stored.push(result);
  });
}

/** One attempt, which is safe to repeat. */
export async function deliver(route: Route, turns: readonly OutgoingTurn[]): Promise<Delivery> {
  const stored: TurnResult[] = [];
  try {
    for (const request of inRequests(turns)) await append(route, request, stored);
    return { stored, left: [] };
  } catch (error) {
    if (!isMemoryError(error)) throw error;
    const rest = turns.slice(stored.length);
    if (error.errorType === "Unavailable") return { stored, left: rest, outage: error };
    const { left, outage } = await deliver(route, error.reason === "ANOTHER_ANSWER" ? setAside(rest) : []);
    return { stored, refusal: error, left, outage };
  }
}
