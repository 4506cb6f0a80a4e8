import { expectSuccess, type Reply } from "../aws-json.js";
import { REGION } from "../template/identity.js";
import type { QueueDefinition } from "./definition.js";

const ATTRIBUTES = [
  "ContentBasedDeduplication",
  "DelaySeconds",
  "FifoQueue",
  "MaximumMessageSize",
  "MessageRetentionPeriod",
  "ReceiveMessageWaitTimeSeconds",
  "VisibilityTimeout",
] as const;

export interface Engine {
  send(queueName: string, action: string, request: object): Promise<Reply>;
  close(): Promise<void>;
}

/**
 * The SQS emulator fauxqs, called in process so that it needs no port. It is slow to load, so it
 * loads on first use. It gets no redrive policy, since it would move messages without the journal
 * knowing.
 */
export function createEngine(queues: readonly QueueDefinition[]): Engine {
  let loading: Promise<Engine> | undefined;
  let closed = false;
  return {
    async send(queueName, action, request) {
      if (closed) throw new Error("The local stack has stopped.");
      return (await (loading ??= load(queues))).send(queueName, action, request);
    },
    async close() {
      closed = true;
      await (await loading)?.close();
    },
  };
}

async function load(queues: readonly QueueDefinition[]): Promise<Engine> {
  const { buildApp } = await import("fauxqs");
  const app = buildApp({ logger: false, defaultRegion: REGION });
  async function call(action: string, request: object): Promise<Reply> {
    const headers = { "content-type": "application/x-amz-json-1.0", "x-amz-target": `AmazonSQS.${action}` };
    const response = await app.inject({
      method: "POST",
      url: "/",
      headers,
      payload: JSON.stringify(request),
    });
    return { status: response.statusCode, body: response.json<object>() };
  }

  const urls = new Map<string, string>();
  for (const { name, properties } of queues) {
    const Attributes = Object.fromEntries(ATTRIBUTES.map((key) => [key, properties[key]?.toString()]));
    const created = await call("CreateQueue", { QueueName: name, Attributes });
    urls.set(name, expectSuccess<{ QueueUrl: string }>(created).QueueUrl);
  }
  return {
    send: (queueName, action, request) => call(action, { ...request, QueueUrl: urls.get(queueName) }),
    close: () => app.close(),
  };
}
