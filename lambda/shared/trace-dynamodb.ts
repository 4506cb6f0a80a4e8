import type { DynamoDBClient } from "@aws-sdk/client-dynamodb";
import type { Key } from "../../model/items.js";
import { SESSION_PREFIX } from "../../model/keys.js";
import { LOBBY_KEY } from "../../model/lobby.js";
import { PRESENCE_PARTITION } from "../../model/presence.js";
import { traced, type ItemType, type SpanTags } from "./tracing.js";

/** The parts of a document client's request that say which items it is about. */
interface Request {
  readonly Key?: Key;
  readonly Item?: Key;
  readonly RequestItems?: Record<string, { DeleteRequest?: { Key: Key } }[]>;
  readonly ExpressionAttributeValues?: Record<string, unknown>;
  readonly IndexName?: string;
}

const SORT_KEY_TYPES: ItemType[] = ["META", "TURN", "SUMMARY", "DEDUP"];

function typeOf(sortKeys: unknown[]): ItemType {
  const covers = (type: ItemType): boolean => sortKeys.every((sk) => String(sk).startsWith(type));
  return SORT_KEY_TYPES.find(covers) ?? "ALL";
}

function keysOf({
  Key,
  Item,
  RequestItems,
  ExpressionAttributeValues: values = {},
}: Request): Partial<Key>[] {
  if (RequestItems)
    return Object.values(RequestItems).flatMap((writes) =>
      writes.map((write) => write.DeleteRequest?.Key ?? {}),
    );
  const single = Key ?? Item;
  return single ? [single] : [":from", ":to"].map((end) => ({ pk: values[":pk"], sk: values[end] }) as Key);
}

function tagsOf(request: Request): SpanTags {
  // An index's key can be a customer's id, which stays out of traces.
  if (request.IndexName) return { itemType: "META" };
  const keys = keysOf(request);
  const pk = keys[0]?.pk;
  if (pk === LOBBY_KEY.pk) return { itemType: "LOBBY" };
  if (pk === PRESENCE_PARTITION) return { itemType: "PRESENCE" };
  if (!pk?.startsWith(SESSION_PREFIX)) return { itemType: "ERASURE" };
  return { sessionId: pk.slice(SESSION_PREFIX.length), itemType: typeOf(keys.map(({ sk }) => sk)) };
}

/** Gives each call, with its retries, a span. */
export function traceCalls(client: DynamoDBClient): DynamoDBClient {
  client.middlewareStack.add(
    (next, { commandName = "" }) =>
      (call) =>
        traced(`DynamoDB.${commandName.replace("Command", "")}`, tagsOf(call.input as Request), () =>
          next(call),
        ),
    { step: "initialize", name: "trace" },
  );
  return client;
}
