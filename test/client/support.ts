import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, onTestFinished } from "vitest";
import { MemoryClient, type MemoryClientOptions, type MetricRecord } from "../../client/index.js";
import { allTurns, contentsOf, listen, type TestStack, uniqueId } from "../support/index.js";
import { portOf, relayRequest, type Reply } from "../support/relay.js";

/** Long enough that a busy machine never passes for an outage. */
export const PATIENT = 60_000;

export async function all<Item>(items: AsyncIterable<Item>) {
  const list: Item[] = [];
  for await (const item of items) list.push(item);
  return list;
}

export const storedTexts = (stack: TestStack, sessionId: string) =>
  allTurns(stack.orchestrator, sessionId).then(contentsOf);

export const textsOf = ({ context }) => context.turns.map(({ content }) => content);

/** Answers in the service's place. With no reply, the connection is cut. */
type Fault = (forward: () => Promise<Reply>, body: string) => Promise<Reply | undefined> | Reply | undefined;

export const down: Fault = () => undefined;
export const losingReplies: Fault = (forward) => forward().then(() => undefined);
/** Tells the client that SQS has taken its message, which goes nowhere. */
export const swallowing: Fault = (_, body) => {
  const MD5OfMessageBody = createHash("md5").update(JSON.parse(body).MessageBody).digest("hex");
  return { status: 200, body: JSON.stringify({ MD5OfMessageBody }) };
};
export const hanging: Fault = () => new Promise(() => undefined);

/** A loopback relay to one of the stack's services, for the running test. Set `fault` to break it. */
export async function relayTo(target: string) {
  const relay = { url: "", bodies: [] as string[], fault: undefined as Fault | undefined };
  const server = await listen(
    createServer({ keepAliveTimeout: 0 }, async (incoming, outgoing) => {
      const body = await text(incoming).catch(() => "");
      relay.bodies.push(body);
      const forward = () => relayRequest(portOf(target), incoming, body);
      const reply = await (relay.fault ? relay.fault(forward, body) : forward());
      if (!reply) return outgoing.destroy();
      return outgoing.writeHead(reply.status, { "content-type": "application/json" }).end(reply.body);
    }),
  );
  onTestFinished(async () => void (await server.stop()));
  relay.url = server.endpoint + new URL(target).pathname.replace(/\/$/, "");
  return relay;
}

/** A client whose ways to the API and to SQS can be watched and broken. `another` is a second process. */
export async function rig(stack: TestStack, options: Partial<MemoryClientOptions> = {}) {
  const api = await relayTo(stack.outputs.graphqlUrl);
  const sqs = await relayTo(stack.outputs.sqsEndpoint);
  const metrics: MetricRecord[] = [];
  const another = (more: Partial<MemoryClientOptions> = {}) =>
    new MemoryClient({
      outputs: { ...stack.outputs, graphqlUrl: api.url, sqsEndpoint: sqs.url },
      deadlineMs: PATIENT,
      maxAttempts: 2,
      breaker: { failures: 1000 },
      metrics: (record) => metrics.push(record),
      ...options,
      ...more,
    });
  const recordsOf = (name: string) => metrics.filter((record) => name in record);
  return { memory: another(), another, api, sqs, metrics, recordsOf };
}

/** One exchange as a stateless Lambda makes it: the message is `q<n>`, and the reply `a<n>`. */
export async function converse(memory: MemoryClient, ids: object, n: number) {
  const turn = await (await memory.open(ids)).begin({ messageId: `m${n}`, text: `q${n}` });
  return { turn, saved: await turn.save(`a${n}`) };
}

export const newIds = () => ({ sessionId: uniqueId("s"), customerId: uniqueId("c") });

function filesOfQueue({ dataDir }: TestStack, name: RegExp) {
  const root = join(dataDir, "queues");
  const folder = join(
    root,
    readdirSync(root).find((queue) => name.test(queue))!,
  );
  return readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .map((file) => join(folder, file));
}

/** Waits until every queued turn has been stored, dropped or dead-lettered. */
export const drained = (stack: TestStack, queue = /WriteBehindQueue/) =>
  expect.poll(() => filesOfQueue(stack, queue), { timeout: 200_000 }).toEqual([]);

export const deadLetters = (stack: TestStack) =>
  filesOfQueue(stack, /WriteBehindDeadLetters/).map((file) => JSON.parse(readFileSync(file, "utf8")));
