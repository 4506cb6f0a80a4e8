// Stores turns through the API, in order. A live save, a client that catches up and the replay all go through
// `deliver`, so they agree on what a lost race keeps and on what a guardrail blocks.

import type { Context } from "../../model/api.js";
import { MAX_PAGE_SIZE } from "../../model/limits.js";
import type { Transport } from "../api/transport.js";
import type { FieldCall, FieldCalls, TurnResult } from "../api/wire.js";
import { ANOTHER_ANSWER, isMemoryError, MemoryError } from "../errors.js";
import { setAside } from "../exchange/answer.js";
import { datedAfter, stillToBlock } from "../exchange/pending.js";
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
  /** The turns that were stored, from the first up to any refusal or outage. */
  readonly stored: readonly TurnResult[];
  /** Why the API will never take the turn after those. */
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

/** Blocks first: once the guardrail's reply is stored, the message counts as answered, and a retry would spare it. */
async function block(route: Route, stopped: OutgoingTurn): Promise<void> {
  const { sessionId, customerId } = route.session;
  const args = { sessionId, customerId, maxTurns: MAX_PAGE_SIZE };
  const responseIds = stillToBlock(
    stopped,
    (await sendOne(route, { field: "loadContext", args })) as Context,
  );
  if (responseIds.length > 0) await sendOne(route, { field: "blockTurns", args: { sessionId, responseIds } });
}

/** Each turn's result or error. */
async function append(route: Route, turns: OutgoingTurn[]): Promise<(TurnResult | MemoryError)[]> {
  try {
    if (turns[0]?.blocks) await block(route, turns[0]);
    const calls = turns.map((turn) => appendCall(route, turn)) as unknown as FieldCalls;
    return (await route.transport.send(calls, route.deadline)) as (TurnResult | MemoryError)[];
  } catch (error) {
    if (!isMemoryError(error)) throw error;
    return [error];
  }
}

/** One attempt, which is safe to repeat. */
export async function deliver(route: Route, turns: readonly OutgoingTurn[]): Promise<Delivery> {
  const stored: TurnResult[] = [];
  const lose = async (lost: readonly OutgoingTurn[]): Promise<Delivery> => {
    const { left, outage } = await deliver(route, setAside(lost));
    return { stored, refusal: new MemoryError(ANOTHER_ANSWER), left, outage };
  };
  for (const request of inRequests(turns)) {
    const dated = request.map((turn) => datedAfter(stored.at(-1)?.turn, turn));
    for (const result of await append(route, dated)) {
      const rest = turns.slice(stored.length);
      const { replyTo, answerId } = rest[0] as OutgoingTurn;
      if (isMemoryError(result)) {
        if (result.errorType === "Unavailable") return { stored, left: rest, outage: result };
        return replyTo && result.errorType === "ResponseIdConflict"
          ? lose(rest)
          : { stored, refusal: result, left: [] };
      }
      // Another run's final reply in the same words is a duplicate to the API. Only that run may send it.
      if (answerId && result.turn.answerId !== answerId) return lose(rest.slice(1));
      stored.push(result);
    }
  }
  return { stored, left: [] };
}
