import { randomUUID } from "node:crypto";
import { PutItemCommand, QueryCommand } from "@aws-sdk/client-dynamodb";
import { dynamoDbClient } from "../../support/dynamodb/engine.js";
import { FLOOR } from "../results.js";
import { type Turn, WINDOW } from "../turns.js";
import { createTable, type Store, turnByTurn } from "./store.js";

/** The least that any store could do: one PutItem to append, and one Query to load. */
export async function floor(endpoint: string): Promise<Store> {
  const TableName = await createTable(endpoint, "floor", ["pk", "sk"]);
  const client = dynamoDbClient(endpoint);
  return {
    name: FLOOR,
    table: TableName,
    async open() {
      const pk = { S: randomUUID() };
      let length = 0;
      const append = ({ role, text }: Turn) => {
        const sk = { S: String(++length).padStart(5, "0") };
        const Item = { pk, sk, role: { S: role }, text: { S: text } };
        return client.send(new PutItemCommand({ TableName, Item }));
      };
      const newest = {
        TableName,
        KeyConditionExpression: "pk = :pk",
        ExpressionAttributeValues: { ":pk": pk },
        ScanIndexForward: false,
        Limit: WINDOW,
      };
      const load = async () => (await client.send(new QueryCommand(newest))).Items;
      return turnByTurn({ append, load });
    },
  };
}
