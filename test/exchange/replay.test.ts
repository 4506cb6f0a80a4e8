// Real clients, the replay's reader and the resolvers' rules, with no stack.

import fc from "fast-check";
import { expect, test } from "vitest";
import { Exchange } from "../../client/chat/exchange.js";
import { isLost } from "../../client/index.js";
import { isForModels } from "../../model/window.js";
import { clientAt, tick, useTabletop } from "./tabletop.js";

const [HERE, ELSEWHERE] = ["http://127.0.0.1:1/here", "http://127.0.0.1:1/elsewhere"];
const call = (id: string) => ({ role: "ASSISTANT", toolCalls: [{ id, name: "refund", arguments: "{}" }] });
const result = (id: string) => ({ role: "TOOL", toolCallId: id, content: "Refunded." });
const outlineOf = (turns) => turns.map(({ responseId, answerId }) => `${responseId} ${answerId ?? ""}`);

const steps = fc.array(
  fc.oneof(
    { weight: 3, arbitrary: fc.record({ begin: fc.nat(2), isHere: fc.nat(3).map(Boolean) }) },
    {
      weight: 5,
      arbitrary: fc.record({ save: fc.constantFrom("call", "result", "reply", "loop"), which: fc.nat(2) }),
    },
    { weight: 2, arbitrary: fc.record({ isDown: fc.nat(2).map(Boolean) }) },
    fc.record({ isClaimed: fc.boolean() }),
    fc.record({ replay: fc.nat(9) }),
  ),
  { minLength: 5, maxLength: 25, size: "max" },
);

test("a client's view of its pending turns is what the replay then stores, in any order", async () => {
  const newTable = useTabletop();
  const seen = { pending: 0, lost: 0, duringClaim: 0 };

  const property = fc.asyncProperty(steps, fc.infiniteStream(fc.nat()), async (plan, picks) => {
    const table = newTable();
    const [here, elsewhere] = await Promise.all(
      [HERE, ELSEWHERE].map((url) => clientAt(url).open({ sessionId: "s" })),
    );
    const open = [];
    async function replayOne(pick: number) {
      const { refusal, outage } = await table.replay(table.queue.splice(pick % table.queue.length, 1)[0]);
      expect([outage, refusal?.reason ?? "ANOTHER_ANSWER", refusal && isLost(refusal)]).toEqual([
        undefined,
        "ANOTHER_ANSWER",
        refusal && true,
      ]);
      expect(table.turns.filter(({ replyTo }) => replyTo && !table.items.has(replyTo))).toEqual([]);
      seen.lost += Number(Boolean(refusal));
      seen.duringClaim += Number(Boolean(table.meta.handoff));
    }

    for (const [n, step] of plan.entries()) {
      tick();
      if ("begin" in step) {
        const exchange = await (step.isHere ? here : elsewhere).begin({
          messageId: `m${step.begin}`,
          text: "q",
        });
        if (exchange.needsAnswer) open.unshift(exchange);
      } else if ("save" in step && open.length > 0) {
        const exchange = open[step.which % open.length];
        const id = exchange.openCalls[0]?.id ?? `c${n}`;
        const turns = {
          call: [call(id)],
          result: [result(id)],
          reply: [`a${n}`],
          loop: [call(id), result(id), `a${n}`],
        };
        const hasLost = await exchange.save(turns[step.save]).then(
          () => false,
          (error) => isLost(error) || Promise.reject(error),
        );
        if (hasLost || exchange.reply !== undefined) open.splice(open.indexOf(exchange), 1);
      } else if ("isDown" in step) table.cutOff[step.isDown ? "add" : "delete"](HERE);
      else if ("isClaimed" in step)
        table.meta.handoff = step.isClaimed ? { status: "CLAIMED", claimed_at: Date.now() } : undefined;
      else if ("replay" in step && table.queue.length > 0) await replayOne(step.replay);
    }

    tick();
    table.cutOff.clear();
    table.hidesSession = true;
    const { turns: view } = (await here.load()).context;
    seen.pending += view.filter(({ id }) => !id).length;
    while (table.queue.length > 0) await replayOne(picks.next().value);
    expect(
      table.turns
        .filter(({ id, replyTo }) => replyTo && id < table.items.get(replyTo).id)
        .filter(isForModels),
    ).toEqual([]);
    expect(outlineOf(view)).toEqual(outlineOf(table.turns.filter(isForModels)));
  });
  await fc.assert(property, {
    seed: Number(process.env.SEED ?? 21),
    numRuns: Number(process.env.RUNS ?? 100),
  });
  expect(Math.min(...Object.values(seen))).toBeGreaterThan(3);
});

test("an exchange goes on in a fresh client from its JSON, through a tool loop in an outage", async () => {
  const table = useTabletop()();
  table.cutOff.add(HERE);
  let exchange = await (
    await clientAt(HERE).open({ sessionId: "s" })
  ).begin({ messageId: "m1", text: "Refund A-1" });
  const list = [];
  for (const turn of [call("c"), result("c"), "Done."]) {
    tick();
    const link = await clientAt(HERE).linkFor({ sessionId: "s" });
    const revived = new Exchange(link, JSON.parse(JSON.stringify(exchange.state)));
    expect(revived.toOpenAI()).toEqual(exchange.toOpenAI());
    list.push(structuredClone(turn));
    expect(await revived.save(structuredClone(list))).toBe("queued");
    exchange = revived;
  }
  expect(exchange.reply).toBe("Done.");
  await table.replay(table.queue.at(-1));
  expect(table.turns.map(({ content }) => content)).toEqual(["Refund A-1", null, "Refunded.", "Done."]);
});

test("in an outage too, one of a client's two answers to a message is given", async () => {
  useTabletop()().cutOff.add(HERE);
  const chat = await clientAt(HERE).open({ sessionId: "s" });
  const message = { messageId: "m1", text: "q" };
  let inner;
  const outer = await chat.answer(message, async () => {
    inner = await chat.answer(message, () => "Hello.");
    return "Hello.";
  });
  expect([inner.reply, outer.reply]).toEqual(["Hello.", undefined]);
});

test("an exchange that has queued anything is never overtaken, and its calls stand", async () => {
  const table = useTabletop()();
  const exchange = await (
    await clientAt(HERE).open({ sessionId: "s" })
  ).begin({ messageId: "m1", text: "q1" });
  table.cutOff.add(HERE);
  tick();
  await exchange.save([call("c"), result("c")]);
  table.cutOff.clear();
  tick();
  await (await clientAt(ELSEWHERE).open({ sessionId: "s" })).begin({ messageId: "m2", text: "q2" });
  tick();
  expect(await exchange.save({ ...call("d"), content: "And the other." })).toBe("queued");
  await table.replay(table.queue.at(-1));
  expect(table.turns.filter((turn) => turn.replyTo && !turn.superseded && !turn.withheld)).toHaveLength(3);
});
