// A sign-in, a clear, an expiry or an erasure comes while a chat is under way.

import { describe, expect, test } from "vitest";
import { completed, QUICK_SETTLE, tracesOf } from "../privacy/support.js";
import { uniqueId, useStack } from "../support/index.js";
import { begin, holdQueue } from "./answers.js";
import { converse, deadLetters, down, drained, newIds, rig, storedTexts } from "./support.js";

const stack = useStack({ environment: QUICK_SETTLE });

test("a guest's watch ends at a sign-in, without the customer's turns", async () => {
  const { memory, another } = await rig(stack);
  const { sessionId, customerId } = newIds();
  await converse(memory, { sessionId }, 1);
  const guest = await another({ outputs: stack.outputs }).open({ sessionId });
  const turns = guest.watch();
  expect([(await turns.next()).value, (await turns.next()).value]).toMatchObject([
    { content: "q1" },
    { content: "a1" },
  ]);
  await converse(memory, { sessionId, customerId }, 2);
  await expect(turns.next()).rejects.toMatchObject({ errorType: "SessionIdConflict" });
});

describe.each(["direct", "queued"])("a %s reply", (way) => {
  async function saveAfter(change: (memory, ids) => Promise<unknown>) {
    const { memory, another, api } = await rig(stack);
    const ids = newIds();
    const exchange = await begin(memory, { sessionId: ids.sessionId });
    await change(another(), ids);
    if (way === "queued") api.fault = down;
    const outcome = await exchange.save("a1").catch(({ errorType }) => errorType);
    await drained(stack);
    expect(deadLetters(stack)).toEqual([]);
    return [way === "queued" ? "any" : outcome, await storedTexts(stack, ids.sessionId)];
  }
  const directly = (outcome: string) => (way === "queued" ? "any" : outcome);

  test("to a guest is stored after their sign-in", async () => {
    expect(await saveAfter((memory, ids) => memory.updateSession(ids))).toEqual([
      directly("stored"),
      ["q1", "a1"],
    ]);
  });

  test("is refused after a clear", async () => {
    const clear = (memory, { sessionId }) => memory.clearSession({ sessionId });
    expect(await saveAfter(clear)).toEqual([directly("InvalidInput"), []]);
  });

  test.each(["a guest's", "a customer's"])(
    "goes into %s session that has taken over the id only if that is its own, and it is not late",
    async (whose) => {
      const replace = async (memory, { sessionId, customerId }) => {
        await stack.table.expire(sessionId);
        await memory.startSession({ sessionId, customerId: whose === "a guest's" ? null : customerId });
      };
      expect(await saveAfter(replace)).toEqual(
        whose === "a guest's" && way === "direct"
          ? ["stored", ["q1", "a1"]]
          : [directly("SessionIdConflict"), []],
      );
    },
  );
});

describe("a guest gives an address, signs in during an outage, and is erased before the replay", () => {
  /** The queue gets its messages once the erasure is complete, the last first. */
  async function erasedBeforeTheReplay(
    addressIsQueued: boolean,
    meanwhile?: (memory, ids) => Promise<unknown>,
  ) {
    const { memory, another, api, sqs } = await rig(stack);
    const [ids, address] = [newIds(), uniqueId("address")];
    const deliver = holdQueue(sqs);
    if (addressIsQueued) api.fault = down;
    await begin(memory, { sessionId: ids.sessionId }, address);
    api.fault = down;
    await begin(memory, ids, "signed in");
    api.fault = undefined;
    await completed(stack.privacy, await stack.privacy.eraseCustomer({ customerId: ids.customerId }));
    await meanwhile?.(another(), ids);
    await deliver();
    await drained(stack);
    return { ...ids, address };
  }

  test.each([
    ["was stored", false, undefined],
    ["was queued too", true, undefined],
    ["was stored, and the customer has written since", false, (memory, ids) => converse(memory, ids, 2)],
  ])("the address goes if it %s", async (_, isQueued, meanwhile) => {
    const { sessionId, address } = await erasedBeforeTheReplay(isQueued, meanwhile);
    await expect
      .poll(() => stack.privacy.sessionErasures({ sessionId }))
      .toMatchObject([{ status: "COMPLETE" }]);
    expect(await tracesOf(stack, address)).toEqual([]);
  });

  test("another customer's session with that id stays", async () => {
    const { sessionId } = await erasedBeforeTheReplay(false, (memory, ids) =>
      memory.updateSession({ ...ids, customerId: "other" }),
    );
    await drained(stack, /SweepsQueue/);
    expect(await stack.privacy.sessionErasures({ sessionId })).toEqual([]);
    expect(await storedTexts(stack, sessionId)).toHaveLength(1);
  });
});
