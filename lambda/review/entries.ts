// Reads one list of the sessions index, newest first, by merging the keys that it is spread over.

import { paginateQuery } from "@aws-sdk/lib-dynamodb";
import { BAD_TOKEN } from "../../model/errors.js";
import type { Key, SessionsIndexEntry } from "../../model/items.js";
import { flagsKey, generationOf, META, metaKey, sessionIdOf, SESSIONS_INDEX } from "../../model/keys.js";
import type { SessionsRequest } from "../../model/lambda-calls.js";
import { LIST_SHARDS, listKey } from "../../model/listing.js";
import { Refusal } from "../shared/refusal.js";
import { dynamodb, SESSIONS_TABLE } from "../shared/sessions-table.js";

type Position = Key & Pick<SessionsIndexEntry, "created_at" | "listed">;

/** `<start>.<generation of the flags, or 0>.<session id>` */
export function tokenOf(entry: SessionsIndexEntry): string {
  return `${entry.created_at}.${entry.sk === META ? 0 : generationOf(entry)}.${sessionIdOf(entry)}`;
}

function positionOf(token: string, { flagged, since, until }: SessionsRequest): Position {
  const [start, generation, ...id] = token.split(".");
  const created_at = Number(start);
  if (created_at < since || created_at >= until || flagged === (generation === "0"))
    throw new Refusal(BAD_TOKEN);
  const key = flagged ? flagsKey(id.join("."), Number(generation)) : metaKey(id.join("."));
  return { ...key, created_at, listed: listKey(flagged ? "F" : "S", created_at) };
}

async function* entriesUnder(
  key: string,
  request: SessionsRequest,
  after: Position | undefined,
): AsyncGenerator<SessionsIndexEntry, undefined> {
  const latest = after?.created_at ?? request.until - 1;
  if (latest < request.since) return;
  const pages = paginateQuery(
    // One more than the page tells whether another page follows.
    {
      client: dynamodb,
      pageSize: request.limit + 1,
      startingToken: after?.listed === key ? after : undefined,
    },
    {
      TableName: SESSIONS_TABLE,
      IndexName: SESSIONS_INDEX,
      KeyConditionExpression: "listed = :key AND created_at BETWEEN :since AND :latest",
      ExpressionAttributeValues: { ":key": key, ":since": request.since, ":latest": latest },
      ScanIndexForward: false,
    },
  );
  for await (const page of pages) yield* (page.Items ?? []) as SessionsIndexEntry[];
}

export async function* entriesFor(request: SessionsRequest): AsyncGenerator<SessionsIndexEntry> {
  const after = request.token === undefined ? undefined : positionOf(request.token, request);
  const shards = await Promise.all(
    Array.from({ length: LIST_SHARDS }, async (_, shard) => {
      const rest = entriesUnder(listKey(request.flagged ? "F" : "S", shard), request, after);
      return { rest, head: (await rest.next()).value };
    }),
  );
  for (;;) {
    const [newest] = shards.sort((a, b) => (b.head?.created_at ?? -1) - (a.head?.created_at ?? -1));
    if (!newest?.head) return;
    yield newest.head;
    newest.head = (await newest.rest.next()).value;
  }
}
