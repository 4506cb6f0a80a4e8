// When the store makes a request, on a fake clock.

import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { connect } from "../../web-chat/browser/connect.js";
import { ACCESS, LONE_TAB, pageOf, turn } from "./fixtures.js";

const MINUTE = 60_000;

beforeEach(() => {
  vi.useFakeTimers();
  // The real one answers from another thread, which the fake clock would not wait for.
  vi.spyOn(crypto.subtle, "digest").mockResolvedValue(new ArrayBuffer(32));
  vi.spyOn(Blob.prototype, "arrayBuffer").mockResolvedValue(new ArrayBuffer(0));
});
afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

/** A connected store, one second after its page loaded. */
async function connected(settings = {}) {
  const world = { sessionId: "s", page: {}, isHidden: false, hasSocket: true, isDown: false, ...settings };
  const [requests, sockets, tokens] = [[], [], []];
  vi.stubGlobal("fetch", async (url: string, { headers }) => {
    requests.push(Date.now());
    const json = (value: object) => ({ ok: true, status: 200, json: async () => value });
    if (world.isDown) throw new TypeError("Failed to fetch");
    if (url.endsWith("/init")) {
      if (world.refusal)
        return { ok: false, headers: new Headers(), json: async () => null, ...world.refusal };
      const access = world.sessionId && { ...ACCESS, token: String(Date.now() + ACCESS.expiresInMs) };
      return json({ sessionId: world.sessionId, access, ended: false });
    }
    tokens.push(Number(headers.authorization) > Date.now() ? "good" : "expired");
    return json({ data: { updates: pageOf(world.page) } });
  });
  vi.stubGlobal(
    "WebSocket",
    class {
      keepAlive = setInterval(() => this.hear("ka"), MINUTE);
      constructor() {
        sockets.push(this);
        setTimeout(() => (world.hasSocket ? this.onopen?.() : this.onclose?.()), 10);
      }
      hear = (type: string) => this.onmessage?.({ data: JSON.stringify({ type }) });
      send = (text: string) => this.hear(JSON.parse(text).type === "start" ? "start_ack" : "connection_ack");
      close = () => clearInterval(this.keepAlive);
    },
  );
  const chat = connect({ endpoint: "/chat" }, { ...LONE_TAB, isHidden: () => world.isHidden });
  onTestFinished(chat.close);
  await vi.advanceTimersByTimeAsync(1000);

  /** The times of the requests in the next `ms`. */
  async function during(ms: number) {
    const from = requests.length;
    await vi.advanceTimersByTimeAsync(ms);
    return requests.slice(from);
  }
  return { chat, world, sockets, tokens, during };
}

const gapsIn = (times: number[]) => times.slice(1).map((time, at) => time - times[at]);

test("an idle page makes one request a minute, with its renewals, and never uses an expired token", async () => {
  const { during, sockets, tokens } = await connected();
  const times = await during(180 * MINUTE);
  expect([times.length, Math.min(...gapsIn(times)), sockets.length]).toEqual([180, MINUTE, 1]);
  expect(new Set(tokens)).toEqual(new Set(["good"]));
});

test.for([
  ["has no conversation", { sessionId: null }, 0],
  ["is in the queue", { page: { status: "WAITING" } }, 12],
  ["has no socket", { hasSocket: false }, 20],
  ["has no socket, and is hidden", { hasSocket: false, isHidden: true }, 1],
] as const)("a page that %s, with %j, makes %i requests a minute", async ([, settings, count]) => {
  expect(await (await connected(settings)).during(MINUTE)).toHaveLength(count);
});

test("a burst of signals costs one read, which brings the turn", async () => {
  const { chat, world, sockets, during } = await connected();
  world.page = { turns: [turn(1, "AGENT", "Hello")] };
  for (let count = 0; count < 10; count++) sockets[0].hear("data");
  expect(await during(100)).toHaveLength(1);
  expect(chat.getState().messages).toMatchObject([{ from: "agent", text: "Hello" }]);
});

test("a socket that falls silent is replaced, and the page polls only until it is", async () => {
  const { chat, world, sockets, during } = await connected();
  clearInterval(sockets[0].keepAlive);
  world.hasSocket = false;
  await during(6 * MINUTE);
  expect(chat.getState().connection).toBe("polling");
  world.hasSocket = true;
  await during(MINUTE);
  expect([chat.getState().connection, (await during(MINUTE)).length]).toEqual(["live", 1]);
});

test("in an outage the page backs off, says so, and recovers by itself", async () => {
  const { chat, world, during } = await connected({ isDown: true });
  const gaps = gapsIn(await during(10 * MINUTE));
  expect([chat.getState().connection, gaps[0] < 4000, gaps.at(-1)! >= 30_000]).toEqual([
    "offline",
    true,
    true,
  ]);
  world.isDown = false;
  await during(MINUTE);
  expect(chat.getState().connection).toBe("live");
});

test.for([
  [{ status: 401 }, 0],
  [{ status: 403 }, 0],
  [{ status: 200, ok: true, redirected: true }, 0],
  [{ status: 429 }, 1],
  [{ status: 503 }, 1],
] as const)("when the shop answers init with %j, %i messages stay on the page", async ([refusal, count]) => {
  const page = { turns: [turn(1, "USER", "Mine")], replacesAfter: "0" };
  const { chat, world, during } = await connected({ page });
  world.refusal = refusal;
  await chat.refresh();
  expect(chat.getState().messages).toHaveLength(count);
  world.refusal = undefined;
  await during(MINUTE);
  expect(chat.getState().messages).toHaveLength(1);
});

test("a closed store makes no request and leaves no timer", async () => {
  const { chat, during } = await connected();
  chat.close();
  expect([await during(10 * MINUTE), vi.getTimerCount()]).toEqual([[], 0]);
});
