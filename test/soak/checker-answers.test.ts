// Each finding about answers, removals and exchanges can fire, and does not on what is sound.

import { describe, expect, test } from "vitest";
import { type Begun, checkExchange } from "./check/exchange.js";
import type { Kind } from "./check/finding.js";
import { type Removal, type SentTurn, type SessionRecord, tagFor } from "./ledger.js";
import { answerTo } from "./load/exchange.js";
import { say } from "./load/world.js";
import { keyAt, kindsAfter, type Run } from "./sound-run.js";

function store({ items, meta }: Run, { responseId, role, content }: SentTurn, more = {}) {
  const item = { ...keyAt(items.length + 10), response_id: responseId, role, content, ...more };
  items.push(item);
  meta.turn_count++;
  return item;
}

describe("two answers", () => {
  /** The last message got both. The first is stored, and the second was queued and set aside. */
  function contest(run: Run) {
    const message = run.sent.at(-1);
    const won = answerTo(run.kept, message, { usesTool: true, label: "a", rival: "a", outcome: "stored" });
    const lost = answerTo(run.kept, message, { usesTool: true, label: "b", rival: "b", outcome: "queued" });
    const answer = won.map((sent) => store(run, sent));
    const aside = lost.map((sent, n) =>
      store(run, sent, { response_id: `superseded:${n}`, superseded: true }),
    );
    return { ...run, won, lost, answer, aside };
  }

  test.each<[Kind | undefined, string, (run) => unknown]>([
    [undefined, "one wins whole", () => undefined],
    ["answers mixed", "the loser's reply ends the winner", (r) => (r.answer[2].content = r.lost[2].content)],
    ["answers mixed", "the loser's call is not marked", ({ aside }) => (aside[0].superseded = false)],
    ["answers mixed", "both were said to be stored", ({ lost }) => (lost[0].outcome = "stored")],
    ["off the record", "the loser's queued reply is gone", ({ items }) => items.pop()],
    ["off the record", "a call is gone", ({ items, answer }) => items.splice(items.indexOf(answer[0]), 1)],
    ["doubled", "a call is set aside twice", ({ items, aside }) => items.push({ ...aside[0], ...keyAt(99) })],
    ["never accepted", "a reply that nobody saw is set aside", ({ lost }) => (lost[2].outcome = "refused")],
    ["answer alone", "a turn's message is not stored", ({ answer }) => (answer[0].reply_to = "gone")],
    ["dead letter", "the loser died", ({ stored, lost }) => stored.deadLetters.push(lost[0].content)],
  ])("%s is found when %s", (kind, _, doctor) => {
    const kinds = kindsAfter((run) => doctor(contest(run)));
    expect(kinds).toEqual(kind ? expect.arrayContaining([kind]) : []);
  });
});

describe("a burst", () => {
  /** Two messages. The first one's handler ran the tool, and the second one's replied. */
  function played(run: Run) {
    for (const id of ["b0", "b1"])
      store(run, say(run.kept, id, "USER", { isInBurst: true, outcome: "queued" }));
    const [result, reply] = [
      { responseId: "b0:reply:2", role: "TOOL", content: "Refunded." },
      { responseId: "b1:reply:1", role: "ASSISTANT", content: "Done." },
    ].map((turn, nth) => store(run, turn as SentTurn, { reply_to: `b${nth}` }));
    run.kept.watched = undefined;
    const replies = [{ messageId: "b1", content: "Done.", covers: ["b0", "b1"] }];
    run.kept.burst = { toolRuns: 1, metOutage: false, replies };
    return { burst: run.kept.burst, replies, result, reply };
  }

  test.each<[Kind | undefined, string, (run) => unknown]>([
    [undefined, "it is sound", () => undefined],
    [
      undefined,
      "the tool runs twice in an outage",
      (r) => Object.assign(r.burst, { toolRuns: 2, metOutage: true }),
    ],
    ["tool runs", "the tool runs twice", ({ burst }) => burst.toolRuns++],
    ["off the record", "its result is not stored", ({ result }) => (result.role = "ASSISTANT")],
    ["unanswered", "nobody replies", ({ replies }) => replies.pop()],
    ["unanswered", "the reply has not read a message", ({ replies }) => replies[0].covers.pop()],
    ["doubled", "two handlers send the reply", ({ replies }) => replies.push(replies[0])],
    ["lost", "the reply is not stored", ({ reply }) => (reply.content = "Other.")],
  ])("%s is found when %s", (kind, _, doctor) => {
    const kinds = kindsAfter((run) => doctor(played(run)));
    expect(kinds).toEqual(kind ? expect.arrayContaining([kind]) : []);
  });
});

describe.each<Removal>(["rewind", "clear", "redaction", "expiry"])("after a %s", (removal) => {
  function kindsOnceRemoved(doctor: (run: Run, text: string) => unknown) {
    return kindsAfter((run) => {
      run.sent[2].removedBy = removal;
      if (removal === "redaction") run.turns[2].content = undefined;
      else {
        run.items.pop();
        run.meta.turn_count--;
      }
      doctor(run, run.sent[2].content);
    });
  }

  test("the turn is not missed", () => {
    expect(kindsOnceRemoved(() => undefined)).toEqual([]);
  });

  test("its return is found", () => {
    expect(kindsOnceRemoved((run) => store(run, run.sent[2]))).toContain("came back");
  });

  test("its text is found in Redis, and in a table unless it only expired", () => {
    expect(kindsOnceRemoved(({ stored }, text) => stored.redis.push(text))).toEqual(["left after removal"]);
    expect(kindsOnceRemoved(({ meta }, text) => (meta.summary = text))).toEqual(
      removal === "expiry" ? [] : ["left after removal"],
    );
  });
});

test.each([
  [false, ["left after erasure"]],
  [true, []],
])("an erased message in Redis, if delivering it since is %s, gives %j", (isDuringErasure, kinds) => {
  const cache = ({ ledger, stored }: Run) =>
    stored.redis.push(say(ledger.sessions[1], "m0", "USER", { isDuringErasure }).content);
  expect(kindsAfter(cache)).toEqual(kinds);
});

describe("an exchange", () => {
  /** An answer that is resumed after its call and result. */
  function resumed() {
    const session: SessionRecord = { sessionId: "s1", turns: [], claims: [] };
    const stored = { outcome: "stored" } as const;
    const [earlier, message] = ["m0", "m1"].map((id) => say(session, id, "USER", stored));
    const [, , reply] = answerTo(session, message, { usesTool: true, ...stored });
    session.turns.pop();
    const turns: object[] = session.turns.map(({ responseId, content }) => ({ responseId, content }));
    const prompt = session.turns.map(({ content }) => content);
    const flags = { degraded: false, withAgent: false, needsAnswer: true, isNarrow: false };
    const begun = { context: { turns }, prompt, saved: "stored", ...flags };
    const rival = (name: string, marks = {}) =>
      prompt.push(answerTo(session, earlier, { label: name, rival: name, ...marks })[0].content);
    const follow = (role: string) => say(session, "later", role, stored);
    return { session, earlier, message, reply, turns, prompt, begun, rival, follow };
  }

  test.each<[Kind | undefined, string, (exchange) => unknown]>([
    [undefined, "it is sound", () => undefined],
    ["wrong session", "it has another's text", ({ prompt }) => prompt.push(tagFor("s2", "m0"))],
    ["came back", "it has removed text", ({ earlier }) => (earlier.removedBy = "rewind")],
    ["answers mixed", "it has two answers", ({ rival }) => [rival("a"), rival("b")]],
    ["superseded in a prompt", "it has a loser's text", ({ rival }) => rival("a", { outcome: "refused" })],
    ["superseded in a prompt", "a turn is marked", ({ turns }) => (turns[0].superseded = true)],
    ["not whole", "its message is cut", ({ prompt }) => prompt.splice(1, 1)],
    ["not whole", "its result is cut", ({ turns }) => turns.pop()],
    ["not whole", "the turn before is missing", ({ turns }) => turns.shift()],
    ["needsAnswer", "it is false for no reason", ({ begun }) => (begun.needsAnswer = false)],
    ["needsAnswer", "the customer wrote again", ({ follow }) => follow("USER")],
    ["needsAnswer", "a person replied", ({ follow }) => follow("AGENT")],
    [
      "needsAnswer",
      "a person holds it",
      ({ session, begun }) => (session.isClaimed = begun.withAgent = true),
    ],
    ["needsAnswer", "a reply is queued", (e) => e.session.turns.push({ ...e.reply, outcome: "queued" })],
    ["handoff", "withAgent is wrong", ({ begun }) => (begun.withAgent = true)],
  ])("%s is found when %s", (kind, _, doctor) => {
    const exchange = resumed();
    doctor(exchange);
    const findings = [...checkExchange(exchange.session, exchange.message, exchange.begun as Begun)];
    expect(findings.map((finding) => finding.kind)).toEqual(kind ? [kind] : []);
  });
});
