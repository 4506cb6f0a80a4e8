// The step of `check` that plays a customer's browser: the authorizer, and a signal from the table's stream.

import { post } from "../../client/api/post.js";
import { listen, reconnecting } from "../../client/api/realtime.js";
import { decode, encode, type FieldCalls, type Payload, resultsOf } from "../../client/api/wire.js";
import { type CustomerAccess, isMemoryError, type Updates } from "../../client/index.js";
import { type Probe, unless, verify } from "./probe.js";

/** Gives the field's value or its `MemoryError`. */
async function callWith(access: CustomerAccess, call: FieldCalls[0], signal: AbortSignal): Promise<unknown> {
  const headers = { authorization: access.token, "content-type": "application/json" };
  const { status, text } = await post(access.graphqlUrl, headers, encode([call]), signal);
  return resultsOf([call], status, decode(text) as Payload | undefined)[0];
}

async function updatesWith(
  access: CustomerAccess,
  after: string | undefined,
  signal: AbortSignal,
): Promise<Updates> {
  const updates = await callWith(
    access,
    { field: "updates", args: { sessionId: access.sessionId, after } },
    signal,
  );
  if (isMemoryError(updates)) throw updates;
  return updates as Updates;
}

async function keepsToItsSession(access: CustomerAccess, signal: AbortSignal): Promise<void> {
  const { sessionId } = access;
  const another = await callWith(access, { field: "updates", args: { sessionId: `${sessionId}-2` } }, signal);
  verify(isMemoryError(another, "Unauthorized"), "A customer's token was not refused another session.");
  const context = await callWith(access, { field: "context", args: { sessionId } }, signal);
  verify(isMemoryError(context, "Unauthorized"), "A customer's token was not refused the bot's context.");
}

export async function followAsCustomer(probe: Probe): Promise<string | undefined> {
  const { memory, transport, sessionId, customerId, signal } = probe;
  const access = await unless("InvalidInput", memory.customerToken({ sessionId, customerId }, { signal }));
  if (!access) return "The stack is deployed without customerChat.";
  await keepsToItsSession(access, signal);
  let { cursor } = await updatesWith(access, undefined, signal);

  const events = reconnecting(
    () => listen(transport, { field: "onChange", args: { sessionId } }, signal, access.token),
    signal,
  );
  if (!(await unless("InvalidInput", events.next())))
    return "Tokens work. Only the home Region signals changes.";
  // A subscription can miss what is published just as it starts, so each keep-alive or reconnect sends another turn.
  let sent = 0;
  const send = (): Promise<unknown> =>
    memory.appendTurn(
      { sessionId, responseId: `check-signal-${++sent}`, role: "USER", content: "Hello?" },
      { signal },
    );
  await send();
  for await (const event of events) {
    if (typeof event === "symbol") {
      await send();
      continue;
    }
    const updates = await updatesWith(access, cursor, signal);
    if (updates.turns.some(({ responseId }) => responseId.startsWith("check-signal-"))) return undefined;
    cursor = updates.cursor;
  }
  throw new Error("The subscription ended before its first signal.");
}
