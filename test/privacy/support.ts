import { randomBytes } from "node:crypto";
import { gunzipSync } from "node:zlib";
import { onTestFinished, vi } from "vitest";
import type { ExportPage } from "../../model/api.js";
import { makeTurnId, timeOf } from "../../model/turn-id.js";
import { type Caller, newSession, type TestStack, uniqueId } from "../support/index.js";
import { type Call, failure } from "../support/dynamodb/proxy.js";

export const QUICK_SETTLE = { SETTLE_SECONDS: "1" };

/** A customer whose id, messages and page context all hold `marker`, which nothing else does. */
export function newCustomer() {
  const marker = uniqueId("marker");
  const customerId = `customer-${marker}`;
  return {
    marker,
    customerId,
    start: { customerId, pageContext: JSON.stringify({ page: marker }) },
    turns: (count: number) => Array.from({ length: count }, (_, n) => ({ content: `${marker} says ${n}` })),
  };
}

export const randomText = (length: number) => randomBytes(length).toString("base64").slice(0, length);

/** Every attribute as text, gzipped ones unpacked. */
export const textOf = (items: object[]) =>
  items
    .flatMap((item) => Object.values(item))
    .map((value) => (value instanceof Uint8Array ? gunzipSync(value).toString() : JSON.stringify(value)))
    .join("\n");

/** The keys of the items in any table that hold `marker`. */
export async function tracesOf(memory: TestStack, marker: string) {
  const items = [...(await memory.table.scan()), ...(await memory.erasureTable.scan())];
  return items.filter((item) => textOf([item]).includes(marker)).map(({ pk, sk }) => `${pk} ${sk}`);
}

/** Unlike `expect.poll`, this also works in a helper that concurrent tests share. */
export const until = <Value>(look: () => Value | Promise<Value>) =>
  vi.waitUntil(look, { timeout: 240_000, interval: 250 });

export const completed = (privacy: Caller, { erasureId }: { erasureId: string }) =>
  until(async () => {
    const erasure = await privacy.erasure({ erasureId });
    return erasure?.status === "COMPLETE" && erasure;
  });

/** Keeps sweeps back until `release()`. On AWS their delay outlasts any call; QUICK_SETTLE's may not. */
export function holdSweeps({ faults }: TestStack) {
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  faults.holdBatch = (queueName) => (queueName.includes("Sweeps") ? released : undefined);
  onTestFinished(release);
  return { release };
}

export const sortKeysOf = async (memory: TestStack, sessionId: string) =>
  (await memory.table.items(sessionId)).map(({ sk }) => sk);

export const mentions = (text: string) => (call: Call) => JSON.stringify(call.request).includes(text);

async function* pagesOf(read: (nextToken?: string | null) => Promise<ExportPage>) {
  let page = await read();
  yield page;
  while (page.nextToken) yield (page = await read(page.nextToken));
}

export async function allPages(read: Parameters<typeof pagesOf>[0]) {
  const pages = [];
  for await (const page of pagesOf(read)) pages.push(page);
  return pages;
}

export async function putAll({ table }: TestStack, items: Record<string, unknown>[]) {
  for (let from = 0; from < items.length; from += 25) {
    const puts = items.slice(from, from + 25).map((Item) => ({ PutRequest: { Item } }));
    await table.client.batchWrite({ RequestItems: { [table.name]: puts } });
  }
}

/** A session of `count` turns: the API writes the first, and the rest are copies of its items. */
export async function longSession(memory: TestStack, start: object, content: string, count: number) {
  const sessionId = await newSession(memory.orchestrator, {
    ...start,
    turns: [{ content, responseId: "r0" }],
  });
  const [dedup, , turn] = await memory.table.items(sessionId);
  const copies = Array.from({ length: count - 1 }, (_, index) => {
    const id = makeTurnId(timeOf(dedup.turn_id), index + 1, "00000000");
    const responseId = `r${index + 1}`;
    return [
      { ...dedup, sk: dedup.sk.replace(/r0$/, responseId), turn_id: id, base: index + 1 },
      { ...turn, sk: turn.sk.replace(dedup.turn_id, id), response_id: responseId },
    ];
  });
  await putAll(memory, copies.flat());
  await memory.table.set(sessionId, "META", "turn_count", count);
  return sessionId;
}

/** `count` sessions of one turn: the API writes the first, and the rest are copies of its items. */
export async function manySessions(memory: TestStack, start: object, content: string, count: number) {
  const first = await newSession(memory.orchestrator, { ...start, turns: [{ content }] });
  const items = await memory.table.items(first);
  const others = Array.from({ length: count - 1 }, () => uniqueId("copy"));
  const copy = (id: string) =>
    items.map((item) => ({ ...item, pk: `SESSION#${id}`, ...(item.session_id && { session_id: id }) }));
  await putAll(memory, others.flatMap(copy));
  return [first, ...others];
}

/** The values of a metric that the functions have logged, in CloudWatch's embedded format. */
export const metricLines = (memory: TestStack, name: string) =>
  memory.logs
    .filter(({ line }) => line.includes('"_aws"'))
    .map(({ line }) => JSON.parse(line.slice(line.indexOf("{"))))
    .filter((entry) => name in entry);

/** Of a type that the SDK does not retry, so that it reaches our code. */
export const FAULT = failure(400, "InjectedFault");

export const indexQueryFor = (customerId: string) => (call: Call) =>
  call.request.IndexName !== undefined && mentions(customerId)(call);
