// What the client and the local stack add to the DynamoDB calls that an operation makes.

import { setTimeout as sleep } from "node:timers/promises";
import * as sdk from "@aws-sdk/client-dynamodb";
import type { LocalOutputs } from "../../../cli/local-stack.js";
import { dynamoDbClient } from "../../support/dynamodb/engine.js";
import type { Call } from "../../support/dynamodb/proxy.js";
import { startTestStack } from "../../support/stack.js";
import { withSeparateEngine, withStack } from "../processes.js";
import type { Overhead } from "../results.js";
import { ours } from "../stores/ours.js";
import { millisecondsOf, race } from "../timing.js";
import { newScript } from "../turns.js";

const WARM_UP_ROUNDS = 500;
const ROUNDS = 500;
const CALLS_PER_APPEND = 4;

type Recording = Awaited<ReturnType<typeof record>>;

export async function measureOverhead() {
  const recording = await record();
  return {
    embedded: await withStack((outputs) => overheadOf(outputs, recording)),
    separate: await withSeparateEngine((outputs) => overheadOf(outputs, recording)),
  };
}

/** The very calls that the stack makes for one session, to be sent again without it. */
async function record() {
  const { outputs, proxy, stack, stop } = await startTestStack({ proxy: true });
  try {
    const { result: session, calls: start } = await proxy.record(ours(outputs).open);
    const script = newScript();
    const appends = [];
    while (script.length < WARM_UP_ROUNDS + ROUNDS) {
      await stack.idle();
      const { calls } = await proxy.record(() => session.append(script.next()).then(() => stack.idle()));
      appends.push({ own: calls.slice(0, CALLS_PER_APPEND), summariser: calls.slice(CALLS_PER_APPEND) });
    }
    return { start, appends, load: (await proxy.record(session.load)).calls };
  } finally {
    await stop();
  }
}

async function overheadOf(outputs: LocalOutputs, recording: Recording): Promise<Overhead> {
  const client = dynamoDbClient(outputs.dynamodbEndpoint);
  const replay = async (calls: Call[]) => {
    for (const { action, request } of calls) await client.send(new sdk[`${action}Command`](request));
  };
  await replay(recording.start);
  const appends = [...recording.appends];

  const store = ours(outputs);
  const [session, watched] = [await store.open(), await store.open()];
  const script = newScript();
  const leave = new AbortController();
  const events = watched.events(leave.signal);
  // Nothing tells a subscriber that it is connected, but an event.
  const first = events.next();
  do await watched.append(script.next());
  while (!(await Promise.race([first, sleep(1000)])));

  const trials = {
    append() {
      const turn = script.next();
      return millisecondsOf(() => session.append(turn));
    },
    async bareAppend() {
      const { own, summariser } = appends.shift()!;
      const time = await millisecondsOf(() => replay(own));
      await replay(summariser);
      return time;
    },
    load: () => millisecondsOf(session.load),
    bareLoad: () => millisecondsOf(() => replay(recording.load)),
    async delivery() {
      const turn = script.next();
      const arrival = millisecondsOf(async () => {
        while ((await events.next()).value.turn.responseId !== turn.id);
      });
      await watched.append(turn);
      return arrival;
    },
  };
  await race(WARM_UP_ROUNDS, trials);
  return race(ROUNDS, trials).finally(() => leave.abort());
}
