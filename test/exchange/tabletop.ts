// One session in a Map, for running real clients with no stack. It stores nothing that the resolvers' own rules
// would refuse, and makes each append in one step: the races inside an append are the API's tests' to find.

import { onTestFinished, vi } from "vitest";
import { Transport } from "../../client/api/transport.js";
import { deliver } from "../../client/chat/deliver.js";
import { MemoryClient, MemoryError } from "../../client/index.js";
import { bodyOf as queueBody, WriteBehindQueue } from "../../client/outage/queue.js";
import { parseMessage } from "../../lambda/replay/message.js";
import { SESSION_NOT_FOUND, unavailable } from "../../model/errors.js";
import { changeOfFloor, takesFloorLate } from "../../model/floor.js";
import { turnKey } from "../../model/keys.js";
import { bodyOf, fieldsOf, labelsOf } from "../../model/turn-fields.js";
import { makeTurnId, timeOf } from "../../model/turn-id.js";
import { isForModels } from "../../model/window.js";
import { dateOf, whyNoNewTurn, whyRefused } from "../../resolvers/turns/admission.js";
import { markedHeader, sentTurn } from "../../resolvers/turns/sent.js";

const START = Date.parse("2030-01-01T00:00:00Z");
const iso = (time: number) => new Date(time).toISOString();
const timeIn = (text?: string) => (text ? Date.parse(text) : undefined);

export class Tabletop {
  readonly meta = { created_at: START, updated_at: START, turn_count: 0 } as Record<string, never>;
  readonly items = new Map();
  readonly queue: string[] = [];
  /** The URLs whose clients cannot reach the API. */
  readonly cutOff = new Set<string>();
  /** A client that cannot find the session leaves its queued turns to the replay. */
  hidesSession = false;

  get turns() {
    const turnOf = ({ id, response_id: responseId, ...item }) => ({
      id,
      responseId,
      ...fieldsOf(item),
      createdAt: iso(timeOf(id)),
    });
    return [...this.items.values()].map(turnOf).sort((a, b) => (a.id < b.id ? -1 : 1));
  }

  get session() {
    const { turn_count: turnCount, floor = null, handoff, updated_at } = this.meta;
    const times = { createdAt: iso(START), updatedAt: iso(updated_at), expiresAt: iso(START + 86_400_000) };
    return { sessionId: "s", customerId: null, status: handoff?.status ?? "BOT", turnCount, floor, ...times };
  }

  appendTurn(input) {
    const { meta, items } = this;
    const arrival = {
      meta,
      header: { ...labelsOf(input), response_id: input.responseId },
      body: bodyOf(input),
      standing: input,
      receivedAt: Date.now(),
      createdAt: timeIn(input.createdAt),
      begunAt: timeIn(input.begunAt),
      soughtResponseId: input.follows,
      turns: [items.get(input.follows)].filter(Boolean),
    };
    const old = items.get(input.responseId);
    const refusal = whyRefused(arrival) ?? (old ? undefined : whyNoNewTurn(arrival));
    if (refusal) return new MemoryError(refusal);
    if (old && old.answer_id !== input.answerId)
      return new MemoryError({ type: "ResponseIdConflict", message: "" });

    const id = old?.id ?? makeTurnId(dateOf(arrival), meta.turn_count, "00000000");
    if (!old || takesFloorLate(meta, sentTurn(arrival))) {
      const { set, remove } = changeOfFloor(meta, sentTurn(arrival), timeOf(id));
      Object.assign(meta, set, Object.fromEntries(remove.map((name) => [name, undefined])));
    }
    if (!old) {
      items.set(input.responseId, {
        ...turnKey("s", START, id),
        id,
        ...markedHeader(arrival),
        ...arrival.body,
      });
      Object.assign(meta, {
        turn_count: meta.turn_count + 1,
        updated_at: Math.max(meta.updated_at, timeOf(id)),
      });
    }
    return { ...this.session, turn: this.turns.find((turn) => turn.id === id), duplicate: Boolean(old) };
  }

  async send(calls) {
    return calls.map(({ field, args }) => {
      if (field === "appendTurn") return this.appendTurn(args);
      if (field === "session") return this.hidesSession ? new MemoryError(SESSION_NOT_FOUND) : this.session;
      if (field !== "loadContext") throw new Error(`The tabletop has no ${field}.`);
      return { session: this.session, summary: null, turns: this.turns.filter(isForModels), omittedTurns: 0 };
    });
  }

  /** As the replay function does, once it has found the session neither erased nor expired. */
  replay(body: string) {
    const { session, earlier, turns } = parseMessage(body);
    const route = { transport: this, session, deadline: new AbortController().signal, isDated: true };
    return deliver(route, [...earlier, ...turns]);
  }
}

/** Puts a tabletop behind every client of the running test, and stops the clock. Each call of the result clears both. */
export function useTabletop() {
  let table: Tabletop;
  vi.useFakeTimers({ toFake: ["Date"] });
  vi.spyOn(Transport.prototype, "send").mockImplementation(async function (this: Transport, calls) {
    if (table.cutOff.has(this.outputs.graphqlUrl)) throw new MemoryError(unavailable("an outage"));
    return table.send(calls);
  });
  vi.spyOn(WriteBehindQueue.prototype, "send").mockImplementation(
    async (parcel) => void table.queue.push(queueBody(parcel)),
  );
  onTestFinished(() => {
    vi.restoreAllMocks();
    vi.useRealTimers();
  });
  return () => {
    vi.setSystemTime(START);
    return (table = new Tabletop());
  };
}

export const tick = () => vi.setSystemTime(Date.now() + 100);

export const clientAt = (graphqlUrl: string) =>
  new MemoryClient({
    outputs: { graphqlUrl, region: "us-east-1" },
    credentials: { accessKeyId: "none", secretAccessKey: "none" },
    ...{ maxAttempts: 1, waitMs: 0, breaker: { failures: 1000 }, metrics: false },
  });
