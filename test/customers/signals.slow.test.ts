import { describe, expect, test } from "vitest";
import { appendAll, newSession, numberedTurns, useStack } from "../support/index.js";
import { browserOf } from "./support.js";

describe("in the home Region", () => {
  const memory = useStack();
  const listenTo = async (sessionId: string) => {
    await memory.stack.idle();
    return (await browserOf(memory, sessionId)).onChange({ sessionId });
  };

  test("every change that a customer can see signals their session, and no other", async () => {
    const { orchestrator, privacy, agent } = memory;
    const sessionId = await newSession(orchestrator);
    const turns = (await appendAll(orchestrator, sessionId, numberedTurns(4))).map(({ turn }) => turn);
    const [own, bystander] = [await listenTo(sessionId), await listenTo(await newSession(orchestrator))];
    let handoffId;
    const changes = {
      append: () => appendAll(orchestrator, sessionId, [{ content: "And?" }]),
      block: () => orchestrator.blockTurns({ sessionId, responseIds: ["r1"] }),
      "redaction of a blocked turn": () => privacy.redactTurn({ sessionId, turnId: turns[0].id }),
      rewind: () => orchestrator.rewindSession({ sessionId, fromTurnId: turns[2].id }),
      request: async () =>
        ({ handoffId } = await orchestrator.requestHandoff({ sessionId, reason: "Refund" })),
      claim: () => agent.claimHandoff({ sessionId }),
      reply: () => agent.reply({ sessionId, responseId: "a1", content: "Hello" }),
      release: () => agent.releaseHandoff({ sessionId, handoffId, outcome: "RESOLVED" }),
      clear: () => orchestrator.clearSession({ sessionId }),
      "sign-in": () => orchestrator.updateSession({ sessionId, customerId: "yui" }),
      erasure: () => privacy.eraseSession({ sessionId }),
    };
    for (const [name, change] of Object.entries(changes)) {
      const heard = own.events.length;
      await change();
      await memory.stack.idle();
      await expect.poll(() => own.events.length, { message: name }).toBeGreaterThan(heard);
    }
    expect(own.events).toEqual(own.events.map(() => ({ sessionId })));
    expect(bystander.events).toEqual([]);
    for (const subscription of [own, bystander]) subscription.close();
  });

  test("a signal that cannot be sent does not hold up the purge", async () => {
    const [expired, changed] = [
      await newSession(memory.orchestrator, { customerId: "kenji", turns: numberedTurns(2) }),
      await newSession(memory.orchestrator),
    ];
    await memory.stack.idle();
    await memory.table.set(expired, "META", "ttl", 1);
    memory.faults.api = true;
    await memory.table.set(changed, "META", "tier", "PREMIUM");
    await memory.stack.sweepExpired();
    await memory.stack.idle();
    expect(await memory.table.items(expired)).toEqual([]);
    const lines = memory.logs.map(({ line }) => line).join("\n");
    expect(lines).toContain("Could not signal changes");
    expect(lines).not.toContain("Dropped");
  });
});

describe.each([
  ["polled", /home Region/],
  ["off", /deployed with customerChat/],
])("when CUSTOMER_CHAT is %s", (CUSTOMER_CHAT, message) => {
  const memory = useStack({ environment: { CUSTOMER_CHAT } });

  test("a browser is told so, and does not wait for signals", async () => {
    const sessionId = await newSession(memory.orchestrator);
    const listening = browserOf(memory, sessionId).then((browser) => browser.onChange({ sessionId }));
    await expect(listening).rejects.toThrow(message);
  });
});
