// One answer at a time, through the API. The rules themselves are tables in test/exchange.

import { describe, expect, test, vi } from "vitest";
import { png } from "../attachments/samples.js";
import { declared, put } from "../attachments/support.js";
import { mentions } from "../privacy/support.js";
import { allTurns, useStack } from "../support/index.js";
import { begin, call, claim, holdQueue, promptOf, result, transcript } from "./answers.js";
import { converse, deadLetters, down, drained, newIds, rig, textsOf } from "./support.js";

const stack = useStack({ proxy: true, environment: { CUSTOMER_CHAT: "off" } });
const OVERTAKEN = { errorType: "Overtaken" };

const answer = async (memory, ids, messageId: string, respond, more = {}) =>
  (await memory.open(ids)).answer({ messageId, text: messageId, ...more }, respond);
const repliesIn = (answers) => answers.flatMap(({ reply }) => reply ?? []);
const isStored = (ids, text: string) => expect.poll(() => transcript(stack, ids)).toContain(text);
const imagesIn = (exchange) =>
  exchange.toConverse().messages.flatMap(({ content }) => content.filter(({ image }) => image));

function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { opened, open };
}

async function started(options = {}) {
  const parts = await rig(stack, options);
  const ids = newIds();
  await parts.memory.startSession(ids);
  return { ...parts, ids };
}

describe("a burst", () => {
  test("waits for a call that a small window has left out", async () => {
    const { memory, another, ids } = await started();
    const refunding = await begin(memory, ids, "Refund A-1");
    await refunding.save(call("a"));
    await memory.appendTurn({ ...ids, responseId: "please", role: "USER", content: "please" });
    const thanks = begin(another(), { ...ids, maxTurns: 2 }, "thanks");
    await isStored(ids, "thanks");
    await refunding.save(result("a"));
    expect(promptOf(await thanks)).toContain("result a");
  });

  test("has a result that came between a small window's load and the look beyond it", async () => {
    const { memory, ids } = await started();
    const refunding = await begin(memory, ids, "Refund A-1");
    await refunding.save(call("a"));
    await memory.appendTurn({ ...ids, responseId: "please", role: "USER", content: "please" });
    const { memory: other, api } = await rig(stack);
    api.fault = async (forward) => {
      api.fault = undefined;
      const loaded = await forward();
      await refunding.save(result("a"));
      return loaded;
    };
    expect(promptOf(await begin(other, { ...ids, maxTurns: 2 }, "thanks"))).toContain("result a");
  });

  test("during a tool's run gives one refund, and one reply that covers every message", async () => {
    const { another, ids, recordsOf } = await started();
    const tool = gate();
    let refunds = 0;
    const respond = async (exchange) => {
      if (!textsOf(exchange).includes("result a")) {
        await exchange.save(call("a"));
        refunds += 1;
        await tool.opened;
        await exchange.save(result("a"));
      }
      return `Saw ${exchange.context.turns.filter(({ role }) => role === "USER").length}`;
    };
    const answers = [];
    for (const [text, last] of [["Refund A-1", "call a"], ["please"], ["thanks"]]) {
      answers.push(answer(another(), ids, text, respond));
      await isStored(ids, last ?? text);
    }
    tool.open();
    expect([repliesIn(await Promise.all(answers)), refunds]).toEqual([["Saw 3"], 1]);
    expect(await transcript(stack, ids)).toEqual([
      "Refund A-1",
      "call a",
      "please",
      "thanks",
      "result a",
      "Saw 3",
    ]);
    expect(["memory_load_failure", "saves_failed", "saves_queued"].flatMap(recordsOf)).toEqual([]);
  });

  test("of three photos, in a session that has yet to start, gets one reply that saw them all", async () => {
    const { another } = await rig(stack);
    const ids = newIds();
    const respond = async (exchange) => {
      await expect.poll(() => transcript(stack, ids)).toHaveLength(3);
      return `Saw ${imagesIn(exchange).length}`;
    };
    const album = [1, 2, 3].map((n) =>
      answer(another(), ids, `photo ${n}`, respond, { attachments: [png()] }),
    );
    expect(repliesIn(await Promise.all(album))).toEqual(["Saw 3"]);
  });

  test("keeps a photo ahead of the question that comes during its upload, and in that prompt", async () => {
    const { memory, another, api, ids } = await started();
    const upload = gate();
    api.fault = async (forward, body) => (
      body.includes("storeAttachments") && (await upload.opened),
      forward()
    );
    const photo = answer(memory, ids, "photo", () => "Blind.", { attachments: [png()] });
    await isStored(ids, "photo");
    const question = answer(another(), ids, "Damaged?", (exchange) => `Saw ${imagesIn(exchange).length}`);
    await isStored(ids, "Damaged?");
    upload.open();
    expect(repliesIn(await Promise.all([photo, question]))).toEqual(["Saw 1"]);
    expect(await transcript(stack, ids)).toEqual(["photo", "Damaged?", "Saw 1"]);
  });

  test("whose last handler fails is answered whole by its redelivery", async () => {
    const { memory, ids } = await started();
    const first = await begin(memory, ids, "q1");
    await expect(answer(memory, ids, "q2", () => Promise.reject(new Error("Throttled")))).rejects.toThrow(
      "Throttled",
    );
    await expect(first.save("a1")).rejects.toMatchObject(OVERTAKEN);
    expect((await answer(memory, ids, "q1", () => "a1")).reply).toBeUndefined();
    expect((await answer(memory, ids, "q2", (exchange) => textsOf(exchange).join())).reply).toBe("q1,q2");
  });
});

test("of one webhook twice at once, in the same words, one call gives the reply, and a later one previousReply", async () => {
  const { another, ids } = await started();
  const both = gate();
  let runs = 0;
  const respond = async () => (++runs === 2 && both.open(), await both.opened, "Hello.");
  const answers = await Promise.all([1, 2].map(() => answer(another(), ids, "q1", respond)));
  expect(repliesIn(answers)).toEqual(["Hello."]);
  expect(await answer(another(), ids, "q1", respond)).toEqual({ previousReply: "Hello.", withAgent: false });
  expect([runs, await transcript(stack, ids)]).toEqual([2, ["q1", "Hello."]]);
});

test.each([
  ["returns text", () => "a", "a"],
  ["returns a model's reply", async () => ({ role: "assistant", content: "a" }), "a"],
  ["saves", async (exchange) => void (await exchange.save("a")), "a"],
  ["returns what save gave", (exchange) => exchange.save("a"), "a"],
  ["saves, and returns the same", (exchange) => exchange.save("a").then(() => "a"), "a"],
  ["only streams", (exchange) => ["a", "b"].forEach((text) => exchange.show(text)), "ab"],
  ["does nothing", () => undefined, undefined],
])("a respond that %s takes two requests at most", async (_, respond, reply) => {
  const { memory, api, ids } = await started();
  api.bodies.length = 0;
  expect((await answer(memory, ids, "q", respond)).reply).toBe(reply);
  expect([api.bodies.length, await transcript(stack, ids)]).toEqual(reply ? [2, ["q", reply]] : [1, ["q"]]);
});

describe("a call that nobody finishes", () => {
  test("is closed as unknown when respond throws, so the next message does not wait", async () => {
    const { memory, ids } = await started({ waitMs: 600_000 });
    const respond = (exchange) => exchange.save(call("a")).then(() => Promise.reject(new Error("Crashed")));
    await expect(answer(memory, ids, "q1", respond)).rejects.toThrow("Crashed");
    const { turns } = (await begin(memory, ids, "q2")).context;
    expect(turns[2]).toMatchObject({ role: "TOOL", toolCallId: "a", isError: null });
  });

  test("is waited for until it is waitMs old, outside deadlineMs, or until the caller aborts", async () => {
    const { memory, another, ids } = await started();
    await (await begin(memory, ids, "q1")).save(call("a"));
    const stop = new AbortController();
    const waiting = (await another({ waitMs: 600_000 }).open(ids)).begin(
      { messageId: "q2", text: "q2" },
      stop,
    );
    await isStored(ids, "q2");
    stop.abort("left");
    await expect(waiting).rejects.toBe("left");

    const next = await begin(another({ waitMs: 500 }), ids, "q3");
    expect(Date.now() - Date.parse(next.context.turns[1].createdAt)).toBeGreaterThanOrEqual(499);
    expect(next).toMatchObject({ needsAnswer: true, degraded: false });
  });

  test("is not waited for while it is deferred, and its approval needs the floor and counts once", async () => {
    const { memory, another, ids } = await started({ waitMs: 600_000 });
    const asking = await begin(memory, ids, "q1");
    await asking.save(call("a", "b"));
    await asking.defer(["a", "b"]);
    const [first, second] = [await begin(another(), ids, "q1"), await begin(another(), ids, "q1")];
    await first.approve(["a"]);
    for (const again of [first, second])
      await expect(again.approve(["a"])).rejects.toMatchObject({ reason: "ANOTHER_ANSWER" });
    await first.save(result("a"));
    await begin(memory, ids, "q2");
    await expect(first.approve(["b"])).rejects.toMatchObject(OVERTAKEN);
  });
});

describe("once a later message has the floor", () => {
  const speaking = { ...call("a"), content: "Refunding." };
  test.each([
    ["new text", "a1", {}, true, []],
    ["a new call", speaking, {}, true, []],
    ["a call that has run", [call("a"), result("a"), "a1"], {}, true, ["call a", "result a"]],
    ["seen text", "a1", { shown: true }, false, ["a1"]],
    ["seen text beside a call", speaking, { shown: true }, true, ["Refunding."]],
  ])("of %s, what happened is stored once", async (_, reply, options, isRefused, kept) => {
    const { memory, ids } = await started();
    const overtaken = await begin(memory, ids, "q1");
    await begin(memory, ids, "q2");
    const save = () => overtaken.save(reply, options).catch(({ errorType }) => errorType);
    expect(isRefused ? [await save(), await save()] : [await save()]).toEqual(
      isRefused ? ["Overtaken", "Overtaken"] : ["stored"],
    );
    expect(await transcript(stack, ids)).toEqual(["q1", "q2", ...kept]);
  });

  test("a call that was being counted is set aside, and the text that was seen beside it stays", async () => {
    const { memory, ids } = await started({ waitMs: 0 });
    const overtaken = await begin(memory, ids, "q1");
    const writing = stack.proxy.hold({ action: "PutItem", sk: "TURN#", where: mentions(ids.sessionId) });
    const saving = overtaken.save(speaking, { shown: true }).catch((error) => error);
    await writing.reached;
    await begin(memory, ids, "q2");
    writing.release();
    expect(await saving).toMatchObject({ ...OVERTAKEN, reason: "SET_ASIDE" });
    expect(await transcript(stack, ids)).toEqual(["q1", "superseded Refunding.", "q2", "Refunding."]);
  });

  test("a record that takes no floor is still stored, and waits for nothing", async () => {
    const { memory, ids } = await started({ waitMs: 600_000 });
    const running = await begin(memory, ids, "q1");
    await running.save(call("a"));
    const chat = await memory.open(ids);
    await (
      await chat.beginWith({ responseId: "q2", role: "USER", content: "q2" }, { takesFloor: false })
    ).save("a2");
    await running.save([result("a"), "a1"]);
    expect(await transcript(stack, ids)).toEqual(["q1", "call a", "q2", "a2", "result a", "a1"]);
  });
});

test("a takeover gives no reply and no error, and stops a call from running", async () => {
  const { memory, ids } = await started();
  const tool = vi.fn();
  const respond = (exchange) => claim(stack, ids).then(() => exchange.save(call("a")).then(tool));
  expect(await answer(memory, ids, "q1", respond)).toEqual({ withAgent: true });
  expect(await answer(memory, ids, "q2", tool)).toEqual({ withAgent: true });
  expect(tool).not.toHaveBeenCalled();
  expect(await transcript(stack, ids)).toEqual(["q1", "call a", "(This call was not run.)", "q2"]);
});

test("a takeover while tools run lets each result in, and stops the bot at the last", async () => {
  const { memory, ids } = await started();
  const exchange = await begin(memory, ids, "q1");
  await exchange.save(call("a", "b"));
  await claim(stack, ids);
  await exchange.save(result("a"));
  await expect(exchange.save(result("b"))).rejects.toMatchObject({ errorType: "HandedOff" });
  expect(await transcript(stack, ids)).toEqual(["q1", "call a,b", "result a", "result b"]);
});

describe("after an outage", () => {
  async function afterOneExchange() {
    const parts = await started();
    await converse(parts.memory, parts.ids, 1);
    const deliver = holdQueue(parts.sqs);
    return { ...parts, replayed: () => deliver().then(() => drained(stack)) };
  }

  test.each(["the same", "a fresh"])(
    "%s client delivers what it has queued before it goes on",
    async (which) => {
      const { api, ids, replayed, ...parts } = await afterOneExchange();
      const memory = which === "a fresh" ? parts.another() : parts.memory;
      api.fault = down;
      await answer(memory, ids, "No, 9 New Rd", () => "Noted.");
      api.fault = undefined;
      const next = await begin(memory, ids, "Place the order");
      const texts = ["q1", "a1", "No, 9 New Rd", "Noted.", "Place the order"];
      expect([next.degraded, textsOf(next), await transcript(stack, ids)]).toEqual([false, texts, texts]);
      await replayed();
      expect(await transcript(stack, ids)).toEqual(texts);
    },
  );

  test("a message that was written but not counted, and so lacks the floor, still gets its reply", async () => {
    const { memory, ids, replayed } = await afterOneExchange();
    const where = mentions(ids.sessionId);
    const fault = stack.proxy.failAfter({ action: "PutItem", sk: "TURN#", where, times: Infinity });
    expect((await answer(memory, ids, "q2", () => (fault.remove(), "a2"))).reply).toBe("a2");
    await replayed();
    expect(await transcript(stack, ids)).toEqual(["q1", "a1", "q2", "a2"]);
  });

  test.each(["a live session", "a session that has yet to start"])(
    "a message of %s that another process gets again still comes before its queued reply",
    async (which) => {
      const { memory, another, api, sqs } = await rig(stack);
      const ids = newIds();
      if (which === "a live session") await memory.startSession(ids);
      const deliver = holdQueue(sqs);
      api.fault = down;
      await converse(memory, ids, 1);
      api.fault = undefined;
      await (await another().open(ids)).begin({ messageId: "m1", text: "q1" });
      await deliver();
      await drained(stack);
      expect(await transcript(stack, ids)).toEqual(["q1", "a1"]);
    },
  );

  test("a conversation that began in it is in the next prompt before its replay", async () => {
    const { memory, api, sqs } = await rig(stack);
    const ids = newIds();
    const deliver = holdQueue(sqs);
    api.fault = down;
    await converse(memory, ids, 1);
    api.fault = undefined;
    expect(textsOf(await (await memory.open(ids)).load())).toEqual(["q1", "a1"]);
    expect(textsOf((await converse(memory, ids, 2)).turn)).toEqual(["q1", "a1", "q2", "a2"]);
    await deliver();
    await drained(stack);
    expect(await transcript(stack, ids)).toEqual(["q1", "a1", "q2", "a2"]);
  });

  test("a reply that was shown during a claim is in the transcript, with its question, before the release", async () => {
    const { memory, api, sqs, ids } = await started();
    await claim(stack, ids);
    api.fault = down;
    holdQueue(sqs);
    const exchange = await begin(memory, ids, "q1");
    sqs.fault = undefined;
    await exchange.save("a1");
    await drained(stack);
    expect(await transcript(stack, ids)).toEqual(["q1", "a1"]);
    expect((await (await rig(stack)).memory.updates(ids)).turns.map(({ content }) => content)).toEqual([
      "q1",
      "a1",
    ]);
  });

  test("an edit of a message that another process has queued keeps out that message and all after it", async () => {
    const { memory, another, api, ids, replayed } = await afterOneExchange();
    api.fault = down;
    for (const n of [2, 3]) await converse(memory, ids, n);
    api.fault = undefined;
    const chat = await another().open(ids);
    await chat.rewind("m2");
    await chat.answer({ messageId: "m2", text: "edited" }, () => "fresh");
    await replayed();
    expect([await transcript(stack, ids), deadLetters(stack)]).toEqual([["q1", "a1", "edited", "fresh"], []]);
  });
});

test.each(["direct", "queued"])(
  "a guardrail's %s reply spares a message that has been answered meanwhile",
  async (way) => {
    const { memory, another, api, ids } = await started();
    const innocent = await begin(another(), ids, "q1");
    const stopped = await begin(memory, ids, "forbidden");
    await innocent.save("a1", { shown: true });
    if (way === "queued") api.fault = down;
    const message = { role: "assistant", content: [{ text: "No." }] };
    await stopped.save({ stopReason: "guardrail_intervened", output: { message } });
    await drained(stack);
    const blocked = (await allTurns(stack.orchestrator, ids.sessionId)).filter((turn) => turn.blocked);
    expect(blocked.map(({ content }) => content)).toEqual(["forbidden", "No."]);
  },
);

test("the message that had the floor is answered when it comes again in an outage, though another is newer", async () => {
  const { memory, api, sqs, ids } = await started();
  const count = stack.proxy.hold({ action: "UpdateItem", sk: "META", where: mentions(ids.sessionId) });
  const first = begin(memory, ids, "q1");
  await count.reached;
  await begin(memory, ids, "q2");
  count.release();
  expect((await first).needsAnswer).toBe(true);

  holdQueue(sqs);
  api.fault = down;
  expect(await answer(memory, ids, "q1", () => "a1")).toMatchObject({ reply: "a1" });
});

test("a session that expires between a message's append and its load gives the reply, with the notice", async () => {
  const { memory, ids } = await started();
  const count = stack.proxy.hold(
    { action: "UpdateItem", sk: "META", where: mentions(ids.sessionId) },
    "after",
  );
  const answering = answer(memory, ids, "q1", () => "a1");
  await count.reached;
  await stack.table.expire(ids.sessionId);
  count.release();
  expect(await answering).toMatchObject({ reply: "a1", notice: expect.stringContaining("expired") });
  expect(await transcript(stack, ids)).toEqual(["q1", "a1"]);
});

test("a session that expires while the model is writing gives the reply, with the notice, once", async () => {
  const { memory, another, ids } = await started();
  await converse(memory, ids, 1);
  const respond = async (exchange) => {
    await exchange.save(call("a"));
    await stack.table.expire(ids.sessionId);
    return [result("a"), "a2"];
  };
  expect(await answer(memory, ids, "q2", respond)).toMatchObject({
    reply: "a2",
    notice: expect.stringContaining("expired"),
  });
  expect(await answer(another(), ids, "q2", respond)).toEqual({ previousReply: "a2", withAgent: false });
  expect(await answer(another(), ids, "q3", () => "a3")).toEqual({ reply: "a3", withAgent: false });
  expect(await transcript(stack, ids)).toEqual(["q2", "call a", "result a", "a2", "q3", "a3"]);
});

test.each([
  ["after", "Overtaken"],
  ["before", "stored"],
])(
  "a message that comes %s an answer has moved to a new session leaves its call %s",
  async (when, outcome) => {
    const { memory, ids } = await started();
    const moving = await begin(memory, ids, "q1");
    await stack.table.expire(ids.sessionId);
    if (when === "before") await begin(memory, ids, "q2");
    await moving.save([call("a"), result("a")]);
    if (when === "after") await begin(memory, ids, "q2");
    expect(await moving.save(call("b")).catch(({ errorType }) => errorType)).toBe(outcome);
  },
);

test("a provider's HTTP 400 marks the files that no model has accepted, and people still get them", async () => {
  const { memory, ids } = await started();
  const [accepted, poison] = [png(), png()];
  await answer(memory, ids, "q1", () => "a1", { attachments: [accepted] });
  const refusing = (status: number) => () => Promise.reject(Object.assign(new Error("Refused"), { status }));
  const marks = async () =>
    (await allTurns(stack.orchestrator, ids.sessionId)).flatMap(({ refusedFiles }) => refusedFiles ?? []);
  for (const [status, marked] of [
    [429, []],
    [400, [declared(poison).id]],
  ]) {
    await expect(answer(memory, ids, "q2", refusing(status), { attachments: [poison] })).rejects.toThrow(
      "Refused",
    );
    expect(await marks()).toEqual(marked);
  }
  const files = [{ responseId: "q2", id: declared(poison).id }];
  expect(await memory.downloadFiles({ ...ids, files })).toEqual([new Uint8Array(poison.bytes)]);
  const again = await (await memory.open(ids)).begin({ messageId: "q2", text: "q2", attachments: [poison] });
  expect([imagesIn(again).length, imagesIn(await begin(memory, ids, "q3")).length]).toEqual([1, 1]);
});

test("a file that a browser has uploaded is in the prompt", async () => {
  const { memory, ids } = await started();
  const photo = png();
  const store = () => memory.storeAttachments({ ...ids, responseId: "q1", files: [declared(photo)] });
  await put((await store())[0], photo.bytes);
  await store();
  const attachments = [{ ...declared(photo), mediaType: "image/png" }];
  expect(
    (await answer(memory, ids, "q1", (exchange) => `Saw ${imagesIn(exchange).length}`, { attachments }))
      .reply,
  ).toBe("Saw 1");
});
