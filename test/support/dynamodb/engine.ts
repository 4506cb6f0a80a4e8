import { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import dynalite from "dynalite";
import { listen } from "../listen.js";
import { post } from "../post.js";

/** A request or a reply in DynamoDB's JSON wire format. */
export type Wire = ReturnType<typeof JSON.parse>;

export interface Reply {
  readonly status: number;
  readonly body: Wire;
}

/** dynalite, in memory. */
export function startEngine() {
  const server = dynalite({ createTableMs: 0, deleteTableMs: 0, updateTableMs: 0 });
  // On a busy machine, an idle socket can time out just as it is used again.
  server.keepAliveTimeout = 0;
  // dynalite's own `close` closes its database too, and a call that is still running then throws uncatchably.
  Reflect.deleteProperty(server, "close");
  return listen(server);
}

export const dynamoDbClient = (endpoint: string) =>
  new DynamoDBClient({
    endpoint,
    region: "us-east-1",
    credentials: { accessKeyId: "test", secretAccessKey: "test" },
  });

/** One call, with no retry and no marshalling. dynalite checks the form of a signature, not its value. */
export async function callEngine(endpoint: string, action: string, request: Wire): Promise<Reply> {
  const headers = {
    "content-type": "application/x-amz-json-1.0",
    "x-amz-target": `DynamoDB_20120810.${action}`,
    "x-amz-date": "20260101T000000Z",
    authorization:
      "AWS4-HMAC-SHA256 Credential=test/20260101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0",
  };
  const { status, body } = await post(endpoint, headers, JSON.stringify(request));
  return { status, body: JSON.parse(body) };
}
