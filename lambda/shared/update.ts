import { UpdateCommand } from "@aws-sdk/lib-dynamodb";
import type { Key } from "../../model/items.js";
import { conditionHeld, dynamodb } from "./sessions-table.js";

export interface ConditionalUpdate {
  readonly update: string;
  readonly condition: string;
  readonly values?: Record<string, unknown>;
  readonly names?: Record<string, string>;
}

/** Gives the item as the update left it, or undefined if the condition failed. */
export async function updateIf<Stored>(
  table: string,
  { pk, sk }: Key,
  { update, condition, values, names }: ConditionalUpdate,
): Promise<Stored | undefined> {
  const write = dynamodb.send(
    new UpdateCommand({
      TableName: table,
      Key: { pk, sk },
      UpdateExpression: update,
      ConditionExpression: condition,
      ExpressionAttributeValues: values,
      ExpressionAttributeNames: names,
      ReturnValues: "ALL_NEW",
    }),
  );
  return (await conditionHeld(write)) ? ((await write).Attributes as Stored) : undefined;
}
