import { expect, test } from "vitest";
import { cli, fileOf } from "../cli/support.js";
import { down, newIds, rig } from "../client/support.js";
import { completed, mentions, QUICK_SETTLE, tracesOf } from "../privacy/support.js";
import { newSession, uniqueId, useStack } from "../support/index.js";

const stack = useStack({ proxy: true, environment: QUICK_SETTLE });

const patch = (sessionId: string, state: unknown) =>
  stack.orchestrator.updateSession({ sessionId, state: JSON.stringify(state) });
const stateOf = async (sessionId: string) =>
  JSON.parse((await stack.orchestrator.session({ sessionId })).state as string);

test("setState merges keys, null removes one, and a new page context leaves the rest alone", async () => {
  const { memory } = await rig(stack);
  const chat = await memory.open(newIds());
  await chat.setPageContext({ page: "home" });
  expect((await chat.load()).context.session!.state).toBeNull();
  await chat.setState({ cart: { id: "c-1", items: 2 }, step: 0, gift: false });
  await chat.setState({ cart: { id: "c-2" }, step: null, never: null });
  await chat.setPageContext({ page: "checkout" });
  const { context } = await chat.begin({ messageId: "m1", text: "Hi", pageContext: { page: "help" } });
  expect(context.session!.state).toEqual({ cart: { id: "c-2" }, gift: false });
});

test("any text can be a key", async () => {
  const sessionId = await newSession(stack.orchestrator);
  const odd = { "": 1, "a.b[0]": 2, "#ttl": 3, 'say "x"': 4, 巻: [5], constructor: 6 };
  await patch(sessionId, { first: 0 });
  await patch(sessionId, odd);
  await patch(sessionId, { "a.b[0]": null, first: null });
  expect(await stateOf(sessionId)).toEqual({ ...odd, "a.b[0]": undefined });
});

test("writers of different keys all win, from the very first write", async () => {
  const sessionId = await newSession(stack.orchestrator);
  const entries = Array.from({ length: 20 }, (_, n) => [`key${n}`, n]);
  await Promise.all(entries.map((entry) => patch(sessionId, Object.fromEntries([entry]))));
  expect(await stateOf(sessionId)).toEqual(Object.fromEntries(entries));
});

test("the limit is on the merged state, even when two writers race", async () => {
  const sessionId = await newSession(stack.orchestrator);
  await patch(sessionId, { a: "x".repeat(2040) });
  await expect(patch(sessionId, { b: 1 })).rejects.toThrow("state may hold 2048 characters, not 2054");

  await patch(sessionId, { a: null });
  const held = stack.proxy.hold({ action: "UpdateItem", where: mentions(sessionId) });
  const slower = patch(sessionId, { b: "x".repeat(1500) });
  await held.reached;
  await patch(sessionId, { c: "x".repeat(1500) });
  held.release();
  await expect(slower).rejects.toMatchObject({ errorType: "InvalidInput" });
  expect(Object.keys(await stateOf(sessionId))).toEqual(["c"]);
});

test.each([
  [["a"], "must be a JSON object"],
  ["text", "must be a JSON object"],
  [Object.fromEntries(Array.from({ length: 101 }, (_, n) => [n, 0])), "may hold 100 keys"],
])("a patch like %j is refused", async (state, cause) => {
  await expect(patch(await newSession(stack.orchestrator), state)).rejects.toThrow(cause);
});

test("another customer's chat cannot set it", async () => {
  const { memory } = await rig(stack);
  const sessionId = await newSession(stack.orchestrator, { customerId: uniqueId() });
  for (const customerId of ["other", undefined]) {
    const chat = await memory.open({ sessionId, customerId });
    await expect(chat.setState({ a: 1 })).rejects.toMatchObject({ errorType: "SessionIdConflict" });
  }
});

test("a guest's change that a sign-in overtakes is refused", async () => {
  const { memory, api } = await rig(stack);
  const ids = newIds();
  const guest = await memory.open({ sessionId: ids.sessionId });
  api.fault = async (forward, body) => {
    if (body.includes("updateSession")) await stack.orchestrator.updateSession({ ...ids, state: '{"a":1}' });
    return forward();
  };
  await expect(guest.setState({ b: 2 })).rejects.toMatchObject({ errorType: "SessionIdConflict" });
  expect(await stateOf(ids.sessionId)).toEqual({ a: 1 });
});

test.each([undefined, new Map([["a", 1]])])("setState refuses %s", async (value) => {
  const chat = await (await rig(stack)).memory.open(newIds());
  await expect(chat.setState(value as never)).rejects.toThrow("state must be a plain object");
});

test("an import stores a state of many keys, and nothing of a record whose state is too large", async () => {
  const sessionId = await newSession(stack.orchestrator);
  const { stdout } = await cli(stack, ["export", "--session", sessionId]);
  const imported = async (state: object) => {
    const copy = uniqueId("copy");
    const file = stdout
      .replaceAll(sessionId, copy)
      .replace('"state":null', `"state":${JSON.stringify(state)}`);
    await cli(stack, ["import", await fileOf(file)]);
    return stateOf(copy).catch(({ errorType }) => errorType);
  };
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, n) => [n, n]));
  expect([await imported(many), await imported({ a: "x".repeat(3000) })]).toEqual([many, "SessionNotFound"]);
});

test("a cached context has the state as last set, though an older exchange saves after it", async () => {
  const { memory, api } = await rig(stack);
  const chat = await memory.open(newIds());
  const exchange = await chat.begin({ messageId: "m1", text: "Add it" });
  await chat.setState({ cart: "c-1" });
  await exchange.save("Added.");
  api.fault = down;
  expect((await chat.load()).context.session!.state).toEqual({ cart: "c-1" });
});

test("it is message text: masked, exported and imported, redacted and erased", async () => {
  const { memory } = await rig(stack, { redact: (text) => text.replace(/\d{16}/, "[card]") });
  const [ids, marker] = [newIds(), uniqueId("marker")];
  const chat = await memory.open(ids);
  const state = { card: "[card]", marker };
  expect((await chat.setState({ card: 4111111111111111, marker })).state).toEqual(state);

  const { stdout } = await cli(stack, ["export", "--session", ids.sessionId]);
  const copy = uniqueId("copy");
  await cli(stack, ["import", await fileOf(stdout.replaceAll(ids.sessionId, copy))]);
  expect(await stateOf(copy)).toEqual(state);

  expect((await memory.redactSession({ sessionId: copy, parts: ["STATE"] })).state).toBeNull();
  expect(await tracesOf(stack, marker)).toEqual([`SESSION#${ids.sessionId} META`]);
  await completed(stack.privacy, await memory.eraseCustomer({ customerId: ids.customerId }));
  expect(await tracesOf(stack, marker)).toEqual([]);
});
