// What a client makes of its queued turns, and what the queue holds.

import { describe, expect, test } from "vitest";
import { viewOf } from "../../client/exchange/pending.js";
import { EMPTY_CONTEXT } from "../../client/exchange/window.js";
import { merged, parseEntry } from "../../client/outage/entries.js";
import { bodyOf, withinLimit } from "../../client/outage/queue.js";
import { parseMessage } from "../../lambda/replay/message.js";
import { MAX_REPLAY_DELIVERIES, REPLAY_ATTEMPT_MS, replayPauseSeconds } from "../../model/replay.js";
import { at, call, contextOf, idsIn, message, queued, reply, result, stored } from "./turns.js";

const [m1, m2] = [message("m1"), message("m2")];
const of = (answerId: string, more = {}) => ({ answerId, begunAt: at(1), ...more });
const loop = (more: object) => [call("m1", 1, ["c"], more), result("m1", 2, "c", more), reply("m1", 3, more)];
const labelsIn = ({ turns }) => turns.map(({ responseId, answerId }) => answerId ?? responseId).join(" ");

test.each([
  ["follow what is stored", [m1], {}, [...loop(of("q")), m2], "m1 q q q m2"],
  [
    "appear once when they have been replayed",
    [m1, call("m1", 1, ["c"], of("q"))],
    {},
    loop(of("q")),
    "m1 q q q",
  ],
  ["lose whole to a stored reply", [m1, reply("m1", 1)], {}, loop(of("q")), "m1 a"],
  ["lose to a stored loop", [m1, ...loop({})], {}, [reply("m1", 1, of("q"))], "m1 a a a"],
  ["lose when the window has only the winner's end", [reply("m1", 3)], {}, [reply("m1", 1, of("q"))], "a"],
  ["go on from stored steps", [m1, call("m1", 1)], {}, [result("m1", 2, "c", of("q"))], "m1 a q"],
  [
    "lose with the steps that they go on from",
    [m1, reply("m1", 1)],
    {},
    [call("m1", 1, ["c"], of("q")), reply("m1", 2, of("r", { resumes: "q" }))],
    "m1 a",
  ],
  ["are gone after a clear", [m2], { clearedAt: at(5) }, loop(of("q")), "m2"],
  ["are gone after a rewind", [m1], { lastRewind: { rewoundAt: at(5) } }, loop(of("q")), "m1"],
  ["stay out of a later session", [m1], {}, loop(of("q", { sessionCreatedAt: at(-9) })), "m1"],
  ["are gone once the API has refused them", [m1], {}, loop(of("q", { superseded: true })), "m1"],
])("queued turns %s", (_, turns, session, pending, expected) => {
  const known = { context: contextOf(turns, session), loadedAt: 60_000, saved: queued(10, pending) };
  expect(labelsIn(viewOf(known))).toBe(expected);
});

test("a queued turn from before a window that has been cut is not shown, since it may have been redacted", () => {
  const context = { ...contextOf([m2]), omittedTurns: 29 };
  expect(labelsIn(viewOf({ context, loadedAt: 60_000, saved: queued(0, [m1]) }))).toBe("m2");
});

describe("of two cached copies", () => {
  const TTL = 300_000;
  const entry = (context, second: number, saved = []) => {
    const loadedAt = second * 1000;
    return { v: 2, context, loadedAt, saved, writtenAt: loadedAt, expiresAt: loadedAt + TTL };
  };
  const storedAt = (second: number, turn: object) => queued(second, [{ ...turn, id: at(second) }]);
  test.each([
    [
      "a turn stored since the later load stays",
      entry(contextOf([m1]), 5, storedAt(30, reply("m1", 1))),
      "m1 m2 a",
    ],
    [
      "a stored turn that the later load lacks goes",
      entry(contextOf([m1]), 5, storedAt(10, reply("m1", 1))),
      "m1 m2",
    ],
    ["a queued turn stays", entry(contextOf([m1]), 5, queued(10, [reply("m1", 1)])), "m1 m2 a"],
    [
      "one that began empty only adds its turns",
      entry(EMPTY_CONTEXT, 30, queued(30, [message("m3")])),
      "m1 m2 m3",
    ],
  ])("%s", (_, other, expected) => {
    const later = entry(contextOf([m1, m2]), 20);
    for (const [a, b] of [
      [later, other],
      [other, later],
    ])
      expect(labelsIn(viewOf(merged(a, b, TTL, 40_000)))).toBe(expected);
  });

  test("a stored answer beats a queued one", () => {
    const losing = entry(contextOf([m1]), 20, queued(21, loop(of("q"))));
    const winning = entry(contextOf([m1]), 5, storedAt(30, reply("m1", 1)));
    expect(labelsIn(viewOf(merged(losing, winning, TTL, 40_000)))).toBe("m1 a");
  });

  test("a new load does not keep a queued turn alive", () => {
    const [old, fresh] = [entry(contextOf([m1]), 5, queued(10, [m2])), entry(contextOf([m1]), 200)];
    expect(merged(fresh, old, TTL, 200_000).expiresAt).toBe(310_000);
    expect(merged(fresh, old, TTL, 310_000).saved).toEqual([]);
  });
});

test("a cache entry of 1.1 keeps its queued turns, and its replies learn their message", () => {
  const old = { replyTo: undefined, answerId: undefined };
  const turns = [
    ...stored([m1, call("m1", 1, ["c"], old)]),
    { ...result("m1", 2, "c", old), createdAt: at(9) },
  ];
  const entry = parseEntry(
    JSON.stringify({ v: 1, context: { ...contextOf([]), turns }, loadedAt: 0, writtenAt: 9000 }),
  );
  expect(viewOf(entry).turns.map(({ replyTo }) => replyTo)).toEqual([undefined, "m1", "m1"]);
  expect(entry.saved).toMatchObject([{ responseId: "m1:reply:2", shown: true }]);
});

describe("a message on the queue", () => {
  const envelope = { session: { sessionId: "s" }, begunAt: at(1) };
  const old = { responseId: "m1:reply:1", role: "ASSISTANT", content: "a", createdAt: at(2) };
  const upgraded = {
    ...old,
    replyTo: "m1",
    begunAt: at(1),
    shown: true,
    evenIfOvertaken: true,
    evenIfHandedOff: true,
  };

  test.each([
    [{ v: 1, turn: old }, upgraded],
    [
      { v: 2, turns: [old], block: ["m1"] },
      { ...upgraded, blocks: ["m1"] },
    ],
  ])("is read from an earlier release: %j", (body, turn) => {
    expect(parseMessage(JSON.stringify({ ...envelope, ...body }))).toMatchObject({
      earlier: [],
      turns: [turn],
    });
  });

  test.each(["text", '{"v":4}', JSON.stringify({ ...envelope, v: 3, turns: [{}] })])(
    "is unreadable as %s",
    (body) => {
      expect(() => parseMessage(body)).toThrow(expect.objectContaining({ name: "UnreadableMessage" }));
    },
  );

  test("that would be too large is split, and each part names what must be stored before it", () => {
    const large = { content: "漫".repeat(60_000) };
    const turns = queued(2, [
      call("m1", 1),
      ...[2, 3, 4, 5, 6, 7].map((place) => result("m1", place, "c", large)),
    ]);
    const bodies = withinLimit({ ...envelope, earlier: queued(1, [m1]), turns }).map(bodyOf);
    const parts = bodies.map(parseMessage);
    expect(Math.max(...bodies.map((body) => Buffer.byteLength(body)))).toBeLessThan(2 ** 20);
    expect(parts.flatMap((part) => idsIn(part.turns))).toEqual(idsIn(turns));
    expect(parts.map((part) => part.turns[0].follows ?? part.earlier[0].responseId)).toEqual([
      "m1",
      ...idsIn(turns).slice(0, -1),
    ]);
  });

  test("is tried again within 30 seconds, and for over 5 hours", () => {
    const pauses = (jitter: number) =>
      Array.from({ length: MAX_REPLAY_DELIVERIES - 1 }, (_, n) => replayPauseSeconds(n + 1, jitter));
    expect(Math.max(...pauses(0)) + REPLAY_ATTEMPT_MS / 1000).toBeLessThan(30);
    expect(pauses(1).reduce((sum, pause) => sum + pause)).toBeGreaterThan(5 * 3600);
    expect(Math.min(...pauses(1))).toBeGreaterThan(0);
  });
});
