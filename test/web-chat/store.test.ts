// The store's rules, as plain values.

import fc from "fast-check";
import { expect, test } from "vitest";
import { toKeep, toRestore } from "../../web-chat/browser/kept-outbox.js";
import {
  EMPTY,
  finished,
  nextBatch,
  opened,
  queued,
  staged,
  streamed,
  updated,
} from "../../web-chat/browser/model.js";
import { viewOf } from "../../web-chat/browser/view.js";
import { ACCESS, pageOf, turn } from "./fixtures.js";

const open =
  (sessionId: string | null, ended = false) =>
  (model) =>
    opened(model, { sessionId, access: sessionId ? ACCESS : null, ended }, 0);
const read =
  (turns = [], fields = {}) =>
  (model) =>
    updated(model, pageOf({ turns, ...fields }));
const write =
  (id: string, files = []) =>
  (model) =>
    queued(model, [{ id, text: id, files, createdAt: "", stage: "held" }]);
const send =
  (...ids: string[]) =>
  (model) =>
    staged(model, ids, "sending");
const stream = (id: string, text: string) => (model) => streamed(model, id, text);
const answer = (id: string, reply: string | null) => (model) =>
  finished(model, [id], { type: "done", reply, forgetful: false });
const fail = (id: string) => (model) => finished(model, [id], "failed");
const giveUp = (id: string) => (model) => finished(model, [id], "unanswered");

const after = (...steps) => [open("s"), read(), ...steps].reduce((model, step) => step(model), EMPTY);
const shown = (model) => viewOf(model, 0).messages.map(({ text, state }) => `${text} ${state}`.trim());

const asked = [write("q"), send("q")];
const BLOCKED = { blocked: true };
const question = turn(1, "USER", "q");
const reply = (place: number, text: string) => turn(place, "ASSISTANT", text, { replyTo: "q" });

test.for([
  ["a message shows at once", [write("q")], ["q sending"]],
  ["its stored turn replaces it", [...asked, read([question])], ["q sent"]],
  [
    "a reply streams before what is held",
    [...asked, write("r"), stream("q", "A"), stream("q", "b")],
    ["q sending", "Ab streaming", "r sending"],
  ],
  [
    "a part that is stored is not shown twice",
    [...asked, stream("q", "A B"), read([question, reply(2, "A")])],
    ["q sent", "A B streaming"],
  ],
  [
    "the stored reply replaces the draft",
    [...asked, stream("q", "AB"), read([question, reply(2, "A"), reply(3, "B")]), answer("q", "B")],
    ["q sent", "A sent", "B sent"],
  ],
  ["a queued reply shows until it is stored", [...asked, answer("q", "A")], ["q sent", "A pending"]],
  ["and then once", [...asked, answer("q", "A"), read([question, reply(2, "A")])], ["q sent", "A sent"]],
  [
    "a draft that was refused goes",
    [...asked, stream("q", "A"), read([question]), answer("q", null)],
    ["q sent"],
  ],
  ["a message that did not arrive can be retried", [...asked, fail("q")], ["q unsent"]],
  ["so can one that the bot failed to answer", [...asked, read([question]), fail("q")], ["q unanswered"]],
  [
    "a late reply clears the failure",
    [...asked, fail("q"), read([question, reply(2, "A")])],
    ["q sent", "A sent"],
  ],
  [
    "what the bot said before it gave up does not",
    [...asked, read([question, reply(2, "Let me check")]), giveUp("q")],
    ["q unanswered", "Let me check sent"],
  ],
  [
    "but a later message does",
    [...asked, read([question, reply(2, "A")]), giveUp("q"), read([turn(3, "USER", "r")])],
    ["q sent", "A sent", "r sent"],
  ],
  [
    "the last message that a guardrail stopped in silence says so",
    [read([turn(1, "USER", "q", BLOCKED), turn(2, "USER", "r", BLOCKED), turn(3, "USER", "s")])],
    ["q sent", "r blocked", "s sent"],
  ],
  [
    "so does what the bot said before a filter stopped it",
    [
      read([
        turn(1, "USER", "q", BLOCKED),
        turn(2, "ASSISTANT", "Let me check", { ...BLOCKED, interim: true }),
      ]),
    ],
    ["q sent", "Let me check blocked"],
  ],
  [
    "the handler's apology for a stopped reply is not shown as well",
    [...asked, read([turn(1, "USER", "q", BLOCKED)]), answer("q", "Sorry")],
    ["q blocked"],
  ],
  [
    "a guardrail's own words need no more",
    [read([turn(1, "USER", "q", BLOCKED), turn(2, "ASSISTANT", "Sorry", BLOCKED)])],
    ["q sent", "Sorry sent"],
  ],
  [
    "an agent's message needs no retry",
    [...asked, fail("q"), read([question], { status: "CLAIMED" })],
    ["q sent"],
  ],
  [
    "a redaction beats the page's own copy",
    [...asked, fail("q"), read([], { redacted: [{ ...question, content: null }] })],
    ["redacted"],
  ],
  [
    "a rewind removes turns",
    [read([question, reply(2, "A")]), read([], { replacesAfter: question.id })],
    ["q sent"],
  ],
  ["a clear removes them all", [read([question]), read([], { replacesAfter: "0" })], []],
  [
    "an ending keeps only what was never stored",
    [read([question]), write("r"), send("r"), open(null, true), fail("r")],
    ["r unsent"],
  ],
  [
    "the next person gets nothing, not even a reply on its way",
    [...asked, open(null), stream("q", "A"), answer("q", "A")],
    [],
  ],
])("%s", ([, steps, expected]) => {
  const model = after(...steps);
  expect(shown(model)).toEqual(expected);
  if (expected.length === 0) expect(model.drafts).toEqual([]);
});

test("nothing is sent during a reply, and then all that was held goes together", () => {
  const during = after(...asked, write("r"), write("s"));
  expect(nextBatch(during)).toEqual([]);
  expect(nextBatch(answer("q", "A")(during)).map(({ id }) => id)).toEqual(["r", "s"]);
});

test("whatever the order of the stream, the reads and the request's end, nothing shows twice", () => {
  const sources = [
    [stream("q", "A"), answer("q", "A")],
    [read([question]), read([reply(2, "A")])],
    [write("r")],
  ];
  const orders = fc.shuffledSubarray([0, 0, 1, 1, 2], { minLength: 5 });
  fc.assert(
    fc.property(orders, (order) => {
      const left = sources.map((steps) => [...steps]);
      let model = after(...asked);
      for (const source of order) {
        model = left[source].shift()!(model);
        expect(
          viewOf(model, 0)
            .messages.map(({ text }) => text)
            .join(""),
        ).toMatch(/^qA?r?$/);
      }
      expect(shown(model)).toEqual(["q sent", "A sent", "r sending"]);
    }),
    { seed: 23 },
  );
});

const claimed = read([], { status: "CLAIMED", handoffId: "h" });
const closed = (outcome: string, turns = []) => read(turns, { handoffId: "h", outcome });

test.for([
  ["agentLeft", [claimed, closed("RESOLVED")]],
  ["nobodyCame", [claimed, closed("TIMED_OUT")]],
  [null, [claimed, closed("ABANDONED")]],
  [null, [claimed, closed("RESOLVED"), write("q")]],
  [null, [claimed, closed("RESOLVED"), closed("RESOLVED", [question])]],
  ["requeued", [claimed, read([], { status: "WAITING", handoffId: "h", requeued: true })]],
  ["ended", [open(null, true)]],
  [null, [open(null)]],
])("the notice is %s in case %#", ([notice, steps]) => {
  expect(viewOf(after(...steps), 0).notice).toBe(notice);
});

test("after a reload, a customer's last word to an agent who has gone is not the bot's to answer", () => {
  const turns = [turn(1, "AGENT", "Done"), turn(2, "USER", "Thanks")];
  const loaded = (all) => viewOf(closed("RESOLVED", all)(open("s")(EMPTY)), 1000);
  expect(loaded(turns)).toMatchObject({ notice: "agentLeft", isThinking: false });
  expect(loaded([...turns, reply(3, "Anything else?")]).notice).toBeNull();
});

test("another tab's message is taken to have a reply on its way, but not for ever, nor with an agent", () => {
  const thinks = (fields: object, now: number) => viewOf(after(read([question], fields)), now).isThinking;
  expect([thinks({}, 1000), thinks({}, 60_000), thinks({ status: "CLAIMED" }, 1000)]).toEqual([
    true,
    false,
    false,
  ]);
});

test("a message that the bot gave up on can be retried after a reload, unless it has been redacted", () => {
  const stored = read([question, reply(2, "Let me check")]);
  const kept = toKeep(after(...asked, stored, giveUp("q")));
  const restore = (model) => queued(model, toRestore(model, kept));
  const reloaded = after(stored, restore);
  expect(shown(reloaded)).toEqual(["q unanswered", "Let me check sent"]);
  expect(nextBatch(staged(reloaded, ["q"], "held"))).toMatchObject([{ id: "q", text: "q" }]);
  expect(toKeep(after(read([], { redacted: [{ ...question, content: null }] }), restore))).toBeUndefined();
});

test("unsent messages come back after a reload, but only into their own conversation", () => {
  const kept = toKeep(after(...asked, write("r"), write("photo", [new Blob(["x"])])));
  const restored = toRestore(after(read([question])), kept).map(({ id, stage }) => `${id} ${stage}`);
  expect(restored).toEqual(["r held", "photo failed"]);
  expect(toRestore(after(open("another")), kept)).toEqual([]);
});
