// The rules that every framework keeps, whatever its own loop does.

import { describe, expect, test, vi } from "vitest";
import { uniqueId, useStack } from "../support/index.js";
import { BOTS, type Script } from "./bots.js";
import { clientOf, takeOver, transcript } from "./support.js";

const stack = useStack();
const REFUND = ["USER Refund A-1", "ASSISTANT refund({})", "TOOL Refunded"];

describe.each(Object.entries(BOTS))("%s", (_, bot) => {
  /** The model calls `refund` until the prompt has its result. Each message comes to a process of its own. */
  function shop() {
    const ids = { sessionId: uniqueId(), customerId: uniqueId() };
    const refund = vi.fn(async () => "Refunded");
    const think = vi.fn<Script["think"]>(async (prompt) =>
      prompt.includes("Refunded") ? "Done." : ["refund"],
    );
    const script: Script = { think, tools: { refund } };
    const say = (text: string) => bot(clientOf(stack), script, { ...ids, messageId: text, text });
    return { ...ids, script, think, refund, say, stored: () => transcript(stack, ids.sessionId) };
  }

  test("messages that come while a tool runs get one run of it, and one reply", async () => {
    const { say, refund, think, stored } = shop();
    const later: Promise<unknown>[] = [];
    let storedFirst: string[] = [];
    refund.mockImplementationOnce(async () => {
      storedFirst = await stored();
      for (const text of ["please", "thanks"]) {
        later.push(say(text));
        await expect.poll(stored, { interval: 10 }).toContain(`USER ${text}`);
      }
      return "Refunded";
    });
    expect([await say("Refund A-1"), ...(await Promise.all(later))]).toEqual([undefined, undefined, "Done."]);
    expect(storedFirst).toEqual(REFUND.slice(0, 2));
    expect(refund).toHaveBeenCalledOnce();
    expect(think.mock.calls.some(([prompt]) => /Refund A-1.*please.*thanks/.test(prompt))).toBe(true);
  });

  test("a call that a later message has overtaken does not run", async () => {
    const { say, refund, think } = shop();
    think.mockImplementationOnce(async () => (await say("No, wait"), ["refund"]));
    think.mockResolvedValueOnce("All right.");
    expect(await say("Refund A-1")).toBeUndefined();
    expect(refund).not.toHaveBeenCalled();
  });

  test.for([[["refund"]], ["Done."]])("after a takeover, %j neither runs nor is posted", async ([next]) => {
    const { say, refund, think, sessionId } = shop();
    think.mockImplementationOnce(async () => (await takeOver(stack, sessionId), next));
    expect(await say("Refund A-1")).toBeUndefined();
    expect([refund.mock.calls.length, think.mock.calls.length]).toEqual([0, 1]);
  });

  test("a retry of a failed run does not repeat its tool, and a redelivery posts nothing", async () => {
    const { say, refund, think, stored } = shop();
    think.mockResolvedValueOnce(["refund"]).mockRejectedValueOnce(new Error("Down"));
    await expect(say("Refund A-1")).rejects.toThrow("Down");
    expect([await say("Refund A-1"), await say("Refund A-1")]).toEqual(["Done.", undefined]);
    expect(refund).toHaveBeenCalledOnce();
    expect(await stored()).toEqual([...REFUND, "ASSISTANT Done."]);
  });

  test("of two deliveries at once that say the same words, one posts", async () => {
    const { say, think } = shop();
    let second: string | undefined;
    think
      .mockImplementationOnce(async () => ((second = await say("Hi")), "Hello."))
      .mockResolvedValueOnce("Hello.");
    expect([await say("Hi"), second]).toEqual([undefined, "Hello."]);
  });

  test("after a takeover while a tool runs, its result is stored and the model is not called again", async () => {
    const { say, refund, think, sessionId, stored } = shop();
    refund.mockImplementationOnce(async () => (await takeOver(stack, sessionId), "Refunded"));
    expect(await say("Refund A-1")).toBeUndefined();
    expect([await stored(), think.mock.calls.length]).toEqual([REFUND, 1]);
  });

  test("a result is stored while another tool still runs", async () => {
    const { say, script, think, stored } = shop();
    script.tools.slow = () =>
      expect
        .poll(stored, { interval: 10 })
        .toContain("TOOL Refunded")
        .then(() => "Slow");
    think.mockResolvedValueOnce(["refund", "slow"]);
    expect(await say("Refund A-1")).toBe("Done.");
    expect((await stored()).slice(2)).toEqual(["TOOL Refunded", "TOOL Slow", "ASSISTANT Done."]);
  });
});
