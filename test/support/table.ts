import { DynamoDBDocument, paginateQuery, paginateScan } from "@aws-sdk/lib-dynamodb";
import { dynamoDbClient } from "./dynamodb/engine.js";

export type Table = ReturnType<typeof openTable>;

/** Reads and changes a table behind the API's back. Items are plain objects. */
export function openTable(endpoint: string, TableName: string) {
  const client = DynamoDBDocument.from(dynamoDbClient(endpoint));
  const collect = async (pages: ReturnType<typeof paginateScan>) => {
    const items = [];
    for await (const page of pages) items.push(...(page.Items ?? []));
    return items;
  };
  const keyOf = (sessionId: string, sk: string) => ({ pk: `SESSION#${sessionId}`, sk });

  /** A session's items in key order, or those whose sort key starts with `prefix`. */
  const items = async (sessionId: string, prefix = "") => {
    const partition = paginateQuery(
      { client },
      {
        TableName,
        KeyConditionExpression: "pk = :pk",
        ExpressionAttributeValues: { ":pk": `SESSION#${sessionId}` },
        ConsistentRead: true,
      },
    );
    return (await collect(partition)).filter(({ sk }) => sk.startsWith(prefix));
  };

  /** Sets one attribute of an existing item. */
  const set = (sessionId: string, sk: string, name: string, value: unknown) =>
    client.update({
      TableName,
      Key: keyOf(sessionId, sk),
      UpdateExpression: "SET #name = :value",
      ConditionExpression: "attribute_exists(pk)",
      ExpressionAttributeNames: { "#name": name },
      ExpressionAttributeValues: { ":value": value },
    });

  return {
    name: TableName,
    client,
    items,
    set,
    scan: () => collect(paginateScan({ client }, { TableName, ConsistentRead: true })),
    get: async (sessionId: string, sk = "META") =>
      (await client.get({ TableName, Key: keyOf(sessionId, sk), ConsistentRead: true })).Item,
    /** Moves the `ttl` of all a session's items into the past, and leaves them in the table. */
    async expire(sessionId: string, secondsAgo = 5) {
      const ttl = Math.floor(Date.now() / 1000) - secondsAgo;
      for (const { sk } of await items(sessionId)) await set(sessionId, sk, "ttl", ttl);
    },
  };
}
