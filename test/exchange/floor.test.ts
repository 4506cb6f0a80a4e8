// Who answers, and what they wait for.

import { describe, expect, test } from "vitest";
import { countPlacesTaken } from "../../client/exchange/answer.js";
import { msToWait, needsAnswer } from "../../client/exchange/floor.js";
import { isExpiryUntold } from "../../client/exchange/notice.js";
import { agent, call, contextOf, message, reply, result, stored } from "./turns.js";

const [m1, m2] = [message("m1"), message("m2")];
const situation = (turns: object[], more = {}) => ({
  turns: stored(turns),
  withAgent: false,
  isRepeat: false,
  ...more,
});

test.each([
  [true, "it has the floor", [m1], { floor: "m1" }],
  [true, "a tool has run", [m1, call("m1", 1), result("m1", 2)], { floor: "m1" }],
  [true, "its reply was cut off", [m1, reply("m1", 1, { partial: true })], { floor: "m1" }],
  [true, "it was counted last, though another is dated later", [m1, m2], { floor: "m1" }],
  [true, "a later message's reply got in without seeing it", [m1, m2, reply("m2", 1)], { floor: "m1" }],
  [true, "a bare message came later", [m1, m2], { floor: "m1", isRepeat: true }],
  [true, "an earlier message's reply landed after it", [message("m0"), m1, reply("m0", 1)], { floor: "m1" }],
  [true, "there is no floor, and it is the newest", [m2, m1], {}],
  [
    true,
    "only a reply that was set aside is stored",
    [m1, reply("m1", 1, { superseded: true })],
    { floor: "m1" },
  ],
  [false, "there is no floor, and it is not the newest", [m1, m2], {}],
  [false, "a later message has the floor", [m1, m2], { floor: "m2" }],
  [false, "an earlier message was counted last", [m2, m1], { floor: "m2" }],
  [false, "it has its reply", [m1, reply("m1", 1)], { floor: "m1" }],
  [false, "its reply is empty", [m1, reply("m1", 1, { content: "" })], { floor: "m1" }],
  [false, "its reply is redacted", [m1, reply("m1", 1, { content: null })], { floor: "m1" }],
  [
    false,
    "it comes again after an outage's reply",
    [m1, m2, reply("m2", 1)],
    { floor: "m1", isRepeat: true },
  ],
  [false, "a person holds the session", [m1], { floor: "m1", withAgent: true }],
  [false, "a person has replied", [m1, agent()], { floor: "m1" }],
])("needsAnswer is %s when %s", (expected, _, turns, more) => {
  expect(needsAnswer(situation(turns, more), "m1")).toBe(expected);
});

describe("at second 10, with a waitMs of 20 seconds, the second message waits", () => {
  const photo = (notKept) => ({ attachments: [{ id: "f", notKept }] });
  const paused = call("m1", 1, ["c"], { pausedCalls: ["c"] });
  const approval = result("m1", 2, "c", { approval: true });
  test.each([
    [0, "after a reply", [m1, reply("m1", 1), m2], {}],
    [12, "for a call from second 2", [m1, call("m1", 1), m2], {}],
    [0, "once it has its result", [m1, call("m1", 1), m2, result("m1", 2)], {}],
    [12, "for the second of two calls", [m1, call("m1", 1, ["c", "d"]), result("m1", 2), m2], {}],
    [14, "for a call that reuses an id", [m1, call("m1", 1), result("m1", 2), call("m1", 3), m2], {}],
    [12, "for a call of its own first delivery", [m2, call("m2", 1)], {}],
    [0, "for a call that was set aside", [m1, call("m1", 1, ["c"], { superseded: true }), m2], {}],
    [0, "for a call that awaits an approval", [m1, paused, m2], {}],
    [12, "for a call beside that one", [m1, call("m1", 1, ["c", "d"], { pausedCalls: ["c"] }), m2], {}],
    [13, "for that call, from its approval", [m1, paused, approval, m2], {}],
    [0, "once the approved call has its result", [m1, paused, approval, result("m1", 3), m2], {}],
    [11, "for an earlier message's upload", [message("m1", photo("UPLOADING")), m2], {}],
    [0, "for an upload that failed", [message("m1", photo("OUTAGE")), m2], {}],
    [0, "for its own upload", [m1, message("m2", photo("UPLOADING"))], {}],
    [0, "once it has lost the floor", [m1, call("m1", 1), m2, message("m3")], { floor: "m3" }],
    [0, "once an agent has claimed", [m1, call("m1", 1), m2], { withAgent: true }],
  ])("%i seconds %s", (seconds, _, turns, more) => {
    expect(msToWait(situation(turns, { floor: "m2", ...more }), "m2", 20_000, 10_000)).toBe(seconds * 1000);
  });

  test("no longer for a handler that died", () => {
    const found = situation([m1, call("m1", 1), m2], { floor: "m2" });
    expect([21_999, 22_000, 600_000].map((now) => msToWait(found, "m2", 20_000, now))).toEqual([1, 0, 0]);
  });
});

test.each([
  [0, []],
  [2, [call("m1", 1), result("m1", 2)]],
  [2, [reply("m1", 2, { partial: true })]],
  [1, [call("m1", 1, ["c"], { superseded: true })]],
  [11, Array.from({ length: 11 }, (_, n) => call("m1", n + 1))],
])("%i places are taken, gaps and all", (count, turns) => {
  expect(countPlacesTaken(stored([m1, reply("m2", 7), ...turns]), "m1")).toBe(count);
});

test.each([
  [true, "the first message", [m2], {}],
  [true, "the last of a first burst", [m1, call("m1", 1), m2], {}],
  [false, "a message after a reply", [m1, reply("m1", 1), m2], {}],
  [false, "a message after a person's reply", [m1, agent(), m2], {}],
  [false, "a message whose window has cut the rest", [m2], {}, 2],
  [false, "the first message of a new session", [m2], { restarted: false }],
])("an expiry is told (%s) with %s", (expected, _, turns, session, omittedTurns = 0) => {
  const context = contextOf(turns, { restarted: true, ...session });
  expect(isExpiryUntold({ ...context, omittedTurns, messageId: "m2" })).toBe(expected);
});
