import { expect, test } from "vitest";
import { encode } from "../../client/api/wire.js";
import { MemoryClient } from "../../client/index.js";
import { GRANTS } from "../../model/grants.js";
import { numberedTurns, operations, schema, uniqueId, useStack } from "../support/index.js";
import { all } from "./support.js";

const stack = useStack();
const client = () => new MemoryClient({ outputs: stack.outputs });

test("every IAM field has a grant and a method, which passes every argument and selects every field", () => {
  const iamFields = [schema.getQueryType()!, schema.getMutationType()!, schema.getSubscriptionType()!]
    .flatMap((type) => Object.values(type.getFields()))
    .filter(({ astNode }) => astNode!.directives!.some(({ name }) => name.value === "aws_iam"))
    .map(({ name }) => name);

  expect(Object.keys(GRANTS).sort()).toEqual(iamFields.sort());
  for (const field of iamFields) {
    // Those two are a chat's `begin` and `save`, for other languages.
    const isChats = field === "beginExchange" || field === "saveReply";
    if (!isChats && GRANTS[field].some((grantee) => grantee === "orchestrator" || grantee === "privacy"))
      expect(client()[field]).toBeTypeOf("function");
    expect(JSON.parse(encode([{ field, args: {} }])).query).toBe(operations[field].document);
  }
});

test("JSON fields go in and come out as values", async () => {
  const memory = client();
  const pageContext = { series: "ワンピース", metadata: '{"nested":"stays a string"}' };
  const { sessionId } = await memory.startSession({ pageContext });
  for (const metadata of [{ score: 0.5 }, ["a"], "text", "123", 0, false]) {
    const { turn } = await memory.appendTurn({ sessionId, responseId: uniqueId(), role: "USER", metadata });
    expect(turn.metadata).toEqual(metadata);
  }
  expect((await memory.context({ sessionId })).session.pageContext).toEqual(pageContext);
});

test("lists follow their pages, and one client serves the local stack's two roles", async () => {
  const memory = client();
  const customerId = uniqueId();
  const { sessionId } = await memory.startSession({ customerId });
  for (const turn of numberedTurns(5)) await memory.appendTurn({ sessionId, ...turn });

  expect(await all(memory.turns({ sessionId, limit: 2 }))).toMatchObject(numberedTurns(5));
  expect(await all(memory.exportCustomer({ customerId }))).toMatchObject([{ turns: numberedTurns(5) }]);
  const { erasureId } = await memory.eraseCustomer({ customerId });
  expect(await memory.erasures({ customerId })).toMatchObject([{ erasureId }]);
  await expect(memory.session({ sessionId })).rejects.toMatchObject({ errorType: "SessionNotFound" });
});

test("a subscription yields events until it is aborted", async () => {
  const memory = client();
  const { sessionId } = await memory.startSession();
  const stop = new AbortController();
  const events = memory.onTurn({ sessionId }, { signal: stop.signal });
  let first;
  void events.next().then(({ value }) => (first = value));

  const turn = { sessionId, responseId: "r1", role: "USER", metadata: { a: 1 } } as const;
  await expect
    .poll(() => memory.appendTurn(turn).then(() => first))
    .toMatchObject({ turn: { metadata: { a: 1 } } });
  stop.abort(new Error("Enough."));
  await expect(all(events)).rejects.toThrow("Enough.");
});
