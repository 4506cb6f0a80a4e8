import { BatchWriteCommand, type BatchWriteCommandInput } from "@aws-sdk/lib-dynamodb";
import { ExponentialBackoff, handleWhenResult, retry } from "cockatiel";
import type { Key } from "../../model/items.js";
import { dynamodb } from "./sessions-table.js";

const MAX_BATCH_SIZE = 25;

const whileUnprocessed = retry(
  handleWhenResult((done) => done === false),
  { maxAttempts: 6, backoff: new ExponentialBackoff({ initialDelay: 50, maxDelay: 1000 }) },
);

class DeletesThrottled extends Error {
  override readonly name = "DeletesThrottled";
}

export async function* inBatches<Entry>(
  entries: AsyncIterable<Entry> | Iterable<Entry>,
  size: number,
): AsyncGenerator<Entry[]> {
  let batch: Entry[] = [];
  for await (const entry of entries) {
    if (batch.push(entry) < size) continue;
    yield batch;
    batch = [];
  }
  if (batch.length > 0) yield batch;
}

async function deleteBatch(table: string, keys: Key[]): Promise<void> {
  let left: BatchWriteCommandInput["RequestItems"] = {
    [table]: keys.map(({ pk, sk }) => ({ DeleteRequest: { Key: { pk, sk } } })),
  };
  const done = await whileUnprocessed.execute(async () => {
    left = (await dynamodb.send(new BatchWriteCommand({ RequestItems: left }))).UnprocessedItems;
    return !left?.[table]?.length;
  });
  if (!done) throw new DeletesThrottled();
}

export async function deleteItems(table: string, keys: Key[]): Promise<void> {
  for await (const batch of inBatches(keys, MAX_BATCH_SIZE)) await deleteBatch(table, batch);
}
