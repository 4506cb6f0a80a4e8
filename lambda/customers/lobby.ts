// Writes the lobby, from the queue's index and the agents' heartbeats. See model/lobby.ts.

import { paginateQuery, QueryCommand } from "@aws-sdk/lib-dynamodb";
import {
  type HandoffIndexEntry,
  ITEM_VERSION,
  type LobbyItem,
  type PresenceItem,
} from "../../model/items.js";
import { HANDOFF_INDEX } from "../../model/keys.js";
import { LAST_EXACT_POSITION, LOBBY_KEY, placeOf } from "../../model/lobby.js";
import { isAvailable, PRESENCE_PARTITION } from "../../model/presence.js";
import { isExpired, isLive } from "../../model/session.js";
import { updateIf } from "../shared/update.js";
import { dynamodb, readMeta, SESSIONS_TABLE } from "../shared/sessions-table.js";

/** Leaves room for expired sessions, which stay in the index until the schedule has closed their handoffs. */
const ENTRIES_TO_READ = 150;
/** Each write renews the `ttl`, so the lobby expires only if the stack has stopped. */
const KEPT_SECONDS = 86_400;

/** Runs overlap, so a figure never replaces one that was read later. */
async function write<Name extends "places" | "agents">(
  name: Name,
  read: () => Promise<LobbyItem[Name]>,
): Promise<null> {
  const at = Date.now();
  await updateIf(SESSIONS_TABLE, LOBBY_KEY, {
    update: "SET #figure = :figure, #at = :at, v = :v, #ttl = :ttl",
    condition: "attribute_not_exists(#at) OR #at <= :at",
    names: { "#figure": name, "#at": `${name}_at`, "#ttl": "ttl" },
    values: {
      ":figure": await read(),
      ":at": at,
      ":v": ITEM_VERSION,
      ":ttl": Math.floor(at / 1000) + KEPT_SECONDS,
    },
  });
  return null;
}

async function headOfQueue(): Promise<HandoffIndexEntry[]> {
  const { Items = [] } = await dynamodb.send(
    new QueryCommand({
      TableName: SESSIONS_TABLE,
      IndexName: HANDOFF_INDEX,
      KeyConditionExpression: "handoff_queue = :queue",
      ExpressionAttributeValues: { ":queue": "WAITING" },
      Limit: ENTRIES_TO_READ,
    }),
  );
  return (Items as HandoffIndexEntry[]).filter((entry) => !isExpired(entry, Date.now()));
}

/** The index may not show a move yet, so the session that has just moved is taken from its META. */
export function writePlaces(movedSessionId?: string): Promise<null> {
  return write("places", async () => {
    const [entries, moved] = await Promise.all([
      headOfQueue(),
      movedSessionId ? readMeta(movedSessionId) : undefined,
    ]);
    const ranks = entries
      .filter((entry) => entry.session_id !== movedSessionId)
      .map((entry) => entry.handoff_rank);
    if (isLive(moved, Date.now()) && moved.handoff_queue === "WAITING" && moved.handoff_rank) {
      ranks.push(moved.handoff_rank);
    }
    return ranks.sort().slice(0, LAST_EXACT_POSITION).map(placeOf);
  });
}

export function writeAgents(): Promise<null> {
  return write("agents", async () => {
    const pages = paginateQuery(
      { client: dynamodb },
      {
        TableName: SESSIONS_TABLE,
        KeyConditionExpression: "pk = :pk",
        ExpressionAttributeValues: { ":pk": PRESENCE_PARTITION },
        ConsistentRead: true,
      },
    );
    let available = 0;
    for await (const { Items = [] } of pages) {
      available += (Items as PresenceItem[]).filter((agent) => isAvailable(agent, Date.now())).length;
    }
    return available;
  });
}
