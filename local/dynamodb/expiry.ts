import { expectSuccess, toOutcome } from "../aws-json.js";
import type { Change } from "./changes.js";
import type { Engine } from "./engine.js";
import { keyOf, type Item, type Table } from "./tables.js";

interface Page {
  readonly Items: readonly Item[];
  readonly LastEvaluatedKey?: Item;
}

/** Deletes the items whose time to live is at or before `cutoff`, in epoch seconds. */
export async function deleteExpired(
  engine: Engine,
  table: Table,
  cutoff: number,
  report: (change: Change) => void,
): Promise<void> {
  if (!table.TimeToLiveSpecification?.Enabled) return;
  const expired = "#ttl <= :cutoff";
  const common = {
    TableName: table.name,
    ExpressionAttributeNames: { "#ttl": table.TimeToLiveSpecification.AttributeName },
    ExpressionAttributeValues: { ":cutoff": { N: String(Math.floor(cutoff)) } },
  };

  let ExclusiveStartKey: Item | undefined;
  do {
    const scanned = await engine.send("Scan", { ...common, FilterExpression: expired, ExclusiveStartKey });
    const page = expectSuccess<Page>(scanned);
    for (const item of page.Items) {
      const keys = keyOf(table, item);
      // The condition spares an item that was written anew since the scan.
      const request = { ...common, Key: keys, ConditionExpression: expired, ReturnValues: "ALL_OLD" };
      const reply = await engine.send("DeleteItem", request);
      const outcome = toOutcome(reply);
      if (!outcome.ok && outcome.type === "ConditionalCheckFailedException") continue;
      const oldImage = expectSuccess<{ Attributes: Item }>(reply).Attributes;
      report({ table, eventName: "REMOVE", keys, oldImage, expired: true });
    }
    ExclusiveStartKey = page.LastEvaluatedKey;
  } while (ExclusiveStartKey);
}
