// What a save asks of the API, and what it keeps when it is refused.

import { describe, expect, test } from "vitest";
import { withBytes } from "../../client/attachments/held.js";
import { isBadRequest, isLost, MemoryError } from "../../client/errors.js";
import { asQueued, setAside } from "../../client/exchange/answer.js";
import { stillToBlock } from "../../client/exchange/pending.js";
import { despiteOvertaking, placed } from "../../client/exchange/saving.js";
import { unansweredIn, untriedFiles } from "../../client/exchange/unanswered.js";
import { HANDED_OFF, OVERTAKEN, SESSION_EXPIRED } from "../../model/errors.js";
import { agent, at, call, contextOf, idsIn, message, reply, result, stored } from "./turns.js";

const [m1, m2] = [message("m1"), message("m2")];
const TEXT = { role: "ASSISTANT", content: "Done." };
const CALL = {
  role: "ASSISTANT",
  content: "One moment.",
  toolCalls: [{ id: "c", name: "refund", arguments: "{}" }],
};
const RESULT = { role: "TOOL", toolCallId: "c", content: "Refunded." };
const APPROVAL = { role: "TOOL", toolCallId: "d", approval: true };

function place(drafts: object[], { shown = false, ...more } = {}) {
  const context = contextOf([m1]);
  const state = {
    message: context.turns[0],
    context,
    answerId: "a",
    takesFloor: true,
    pending: [],
    placesTaken: 0,
  };
  return placed({ ...state, ...more }, drafts, shown, 0);
}

test.each([
  ["a new reply", [TEXT], {}, [false]],
  ["a new call", [CALL], {}, [false]],
  ["a result", [RESULT], {}, [true]],
  [
    "a call that has run, but not what follows it",
    [CALL, RESULT, CALL, TEXT],
    {},
    [true, true, false, false],
  ],
  ["seen text", [TEXT], { shown: true }, [true]],
  ["a call beside seen text", [CALL], { shown: true }, [false]],
  ["an approval, even beside a denial", [APPROVAL, RESULT], {}, [false, true]],
  ["the record of a whole answer", [CALL, TEXT], { takesFloor: false }, [true, true]],
])("without the floor, %s is stored only if it has happened", (_, drafts, more, expected) => {
  expect(place(drafts, more).map(({ evenIfOvertaken }) => evenIfOvertaken)).toEqual(expected);
});

test("turns take the next places, each after the last, and after the context on a slow clock", () => {
  expect(place([CALL, RESULT], { placesTaken: 2 })).toMatchObject([
    { responseId: "m1:reply:3", replyTo: "m1", follows: undefined, createdAt: "1970-01-01T00:00:01.001Z" },
    { responseId: "m1:reply:4", replyTo: "m1", follows: "m1:reply:3", createdAt: "1970-01-01T00:00:01.002Z" },
  ]);
});

test("a queued turn counts as shown, nothing refuses it, and a queued message takes no floor", () => {
  expect(asQueued(place([CALL])[0])).toMatchObject({
    shown: true,
    evenIfOvertaken: true,
    evenIfHandedOff: true,
  });
  expect(asQueued({ ...m1, takesFloor: true })).toEqual(m1);
});

test.each([
  ["unseen text", [], [TEXT], false, []],
  ["an unseen call", [], [CALL], false, []],
  [
    "seen text, without its call",
    [],
    [CALL],
    true,
    [{ role: "ASSISTANT", content: "One moment.", partial: true }],
  ],
  ["a denial, without the approval before it", [], [APPROVAL, RESULT], false, [RESULT]],
  [
    "a result for a call that got in",
    [CALL],
    [CALL],
    false,
    [{ ...RESULT, content: "(This call was not run.)", isError: true }],
  ],
])("of an overtaken save of %s, it keeps what happened", (_, gotIn, refused, shown, kept) => {
  expect(despiteOvertaking(gotIn, refused, shown)).toEqual(kept);
});

test.each([
  [false, ["One moment.", "Refunded."]],
  [true, ["One moment.", "Refunded.", "Done."]],
])("of an answer that lost, people keep what it did, and what it showed (%s)", (shown, texts) => {
  const kept = setAside(place([APPROVAL, CALL, RESULT, TEXT], { shown }));
  expect(kept.map(({ content }) => content)).toEqual(texts);
  expect(kept.filter((turn) => !turn.superseded || turn.follows || turn.responseId.startsWith("m1"))).toEqual(
    [],
  );
});

describe("a guardrail blocks", () => {
  const ended = (outcome: string) => ({ handoff: { outcome, closedAt: at(1.5) } });
  test.each([
    [
      "a whole burst, with its tools",
      [m1, call("m1", 1), result("m1", 2), m2],
      {},
      ["m1", "m1:reply:1", "m1:reply:2", "m2"],
    ],
    ["no message that has its reply", [m1, reply("m1", 1), m2], {}, ["m2"]],
    ["none whose reply landed late", [m1, m2, reply("m1", 1)], {}, ["m2"]],
    ["none that a burst's reply covered", [message("m0"), m1, reply("m1", 1), m2], {}, ["m2"]],
    ["none that a reply with no replyTo followed", [m1, reply("m1", 1, { replyTo: null }), m2], {}, ["m2"]],
    [
      "one whose reply was cut off",
      [m1, reply("m1", 1, { partial: true }), m2],
      {},
      ["m1", "m1:reply:1", "m2"],
    ],
    ["none that a person answered", [m1, agent(), m2], {}, ["m2"]],
    ["none that a person resolved without a word", [m1, m2], ended("RESOLVED"), ["m2"]],
    [
      "nor if a new handoff has begun since",
      [m1, m2],
      { handoff: {}, handoffEndings: [ended("RESOLVED").handoff] },
      ["m2"],
    ],
    ["one that waited for a person in vain", [m1, m2], ended("TIMED_OUT"), ["m1", "m2"]],
  ])("%s", (_, turns, session, expected) => {
    expect(unansweredIn(contextOf(turns, session))).toEqual(expected);
  });

  test.each([
    ["all that its prompt held, if nothing has changed", [m1, m2], {}, ["m1", "m2"]],
    ["no message that has been answered meanwhile", [m1, m2, reply("m1", 1)], {}, ["m2"]],
    ["no message that came after its prompt", [m1, m2, message("m3")], {}, ["m1", "m2"]],
    ["nothing if another answer got in", [m1, m2, reply("m2", 1)], {}, []],
    ["nothing if the message has been edited", [m1, m2], { lastRewind: { rewoundAt: at(3) } }, []],
  ])("when it is delivered, %s", (_, turns, session, expected) => {
    const stopped = { ...reply("m2", 1), begunAt: at(2), createdAt: at(9), blocks: ["m1", "m2"] };
    expect(stillToBlock(stopped, contextOf(turns, session))).toEqual(expected);
  });
});

describe("a provider's refusal marks", () => {
  const photo = { attachments: [withBytes({ id: "f" }, new Uint8Array(1))] };
  test.each([
    ["the files of a whole burst", [message("m1", photo), message("m2", photo)], ["m1", "m2"]],
    ["none that a model has answered", [message("m1", photo), reply("m1", 1), m2], []],
    [
      "none that led to a call",
      [message("m1", photo), call("m1", 1), result("m1", 2, "c", photo)],
      ["m1:reply:2"],
    ],
    ["one that only a late reply follows", [m1, message("m2", photo), reply("m1", 1)], ["m2"]],
    ["none that the prompt did not hold", [message("m1", { attachments: [{ id: "f" }] })], []],
  ])("%s", (_, turns, expected) => {
    expect(idsIn(untriedFiles({ turns: stored(turns) }).map(({ turn }) => turn))).toEqual(expected);
  });

  test.each([
    [true, { $metadata: { httpStatusCode: 400 } }],
    [true, { status: 400 }],
    [true, { statusCode: 413 }],
    [true, new Error("Wrapped", { cause: { status: 400 } })],
    [false, { status: 429 }],
    [false, { $metadata: { httpStatusCode: 500 } }],
    [false, "400"],
  ])("files (%s) after %j", (expected, error) => {
    expect(isBadRequest(error)).toBe(expected);
  });
});

test("an answer is lost to a later message or a person, however a framework wraps the error", () => {
  const wrapped = (failure) => new Error("Tool failed", { cause: new MemoryError(failure) });
  const loop = new Error("Loop");
  loop.cause = loop;
  expect([wrapped(OVERTAKEN), wrapped(HANDED_OFF), wrapped(SESSION_EXPIRED), loop].map(isLost)).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
