import type { Background } from "../background.js";
import type { Change } from "../dynamodb/changes.js";
import type { Functions } from "../lambda/index.js";
import { failedItems, mappingsOf, type Mapping } from "../lambda/mappings.js";
import type { Log, Resource, Template } from "../types.js";
import { compileFilter } from "./filter.js";
import { toRecord, type StreamRecord } from "./record.js";

const MAX_RETRIES = 5;
const FIRST_RETRY_MS = 200;

/** Returns the function that takes each change to a table, and hands it to the stream's consumers. */
export function createStreams(
  template: Template,
  functions: Functions,
  background: Background,
  log: Log,
): (change: Change) => void {
  /** Retries from the first failed record, so that records arrive in order. */
  async function deliver(
    { logicalId, properties: mapping }: Resource<Mapping>,
    batch: StreamRecord[],
  ): Promise<void> {
    const allowed = mapping.MaximumRetryAttempts ?? -1;
    const retries = allowed < 0 ? MAX_RETRIES : Math.min(allowed, MAX_RETRIES);
    let Records = batch;
    for (let attempt = 0; attempt <= retries; attempt += 1) {
      if (attempt > 0) await background.pause(FIRST_RETRY_MS * 2 ** (attempt - 1));
      const ids = Records.map((record) => record.dynamodb.SequenceNumber);
      const failed = failedItems(mapping, ids, await functions.deliver(mapping.FunctionName, { Records }));
      if (failed.size === 0) return;
      Records = Records.slice(ids.findIndex((id) => failed.has(id)));
    }
    background.signal.throwIfAborted();
    log(logicalId, `Dropped ${Records.length} stream records after ${retries + 1} attempts.`);
  }

  function consumerOf(mapping: Resource<Mapping>): (record: StreamRecord) => void {
    const { EventSourceArn, BatchSize = 100 } = mapping.properties;
    const passes = compileFilter(mapping.properties);
    const waiting: StreamRecord[] = [];
    let draining = false;
    return (record) => {
      if (record.eventSourceARN !== EventSourceArn || !passes(record)) return;
      waiting.push(record);
      if (draining) return;
      draining = true;
      background.run(mapping.logicalId, async () => {
        while (waiting.length > 0) await deliver(mapping, waiting.splice(0, BatchSize));
        draining = false;
      });
    };
  }

  const consumers = mappingsOf(template, "dynamodb").map(consumerOf);
  let sequence = 0;
  return (change) => {
    const record = toRecord(change, (sequence += 1));
    for (const consume of consumers) consume(record);
  };
}
