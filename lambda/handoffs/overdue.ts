// Finds overdue handoffs in the index, and closes or requeues each through the API, so that consoles hear of it.

import { paginateQuery, type QueryCommandInput } from "@aws-sdk/lib-dynamodb";
import PQueue from "p-queue";
import { Transport } from "../../client/api/transport.js";
import { isMemoryError } from "../../client/errors.js";
import { overdueAs, waitingSince } from "../../model/handoff-times.js";
import type { HandoffIndexEntry, HandoffQueue, PresenceItem } from "../../model/items.js";
import { HANDOFF_INDEX } from "../../model/keys.js";
import { HANDOFFS_WAITING, LONGEST_WAIT_SECONDS } from "../../model/metrics.js";
import { isPresent, PRESENCE_PARTITION } from "../../model/presence.js";
import { isExpired } from "../../model/session.js";
import { emitMetric } from "../shared/metrics.js";
import { dynamodb, SESSIONS_TABLE } from "../shared/sessions-table.js";
import { setting } from "../shared/settings.js";

const QUEUES: HandoffQueue[] = ["UNANNOUNCED", "WAITING", "CLAIMED"];
/** Each close ends two kinds of subscription, and AppSync allows 100 of those a second. */
const CLOSES = { concurrency: 10, intervalCap: 25, interval: 1000 };

const api = new Transport({ outputs: { graphqlUrl: setting("GRAPHQL_URL") }, maxAttempts: 2 });

/**
 * A session is written in one Region only. A handoff from release 1.0 names no Region, and belongs
 * to the home Region.
 */
function isOurs({ handoff }: HandoffIndexEntry): boolean {
  return (handoff.region ?? setting("HOME_REGION")) === setting("REGION");
}

async function queryAll<Item>(query: Omit<QueryCommandInput, "TableName">): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of paginateQuery({ client: dynamodb }, { TableName: SESSIONS_TABLE, ...query })) {
    items.push(...(page.Items as Item[]));
  }
  return items;
}

async function entriesOf(queue: HandoffQueue): Promise<HandoffIndexEntry[]> {
  const entries = await queryAll<HandoffIndexEntry>({
    IndexName: HANDOFF_INDEX,
    KeyConditionExpression: "handoff_queue = :queue",
    ExpressionAttributeValues: { ":queue": queue },
  });
  return entries.filter(isOurs);
}

/** Heartbeats replicate with the table, so an agent who was transferred a claim from another Region counts too. */
async function presentAgentIds(): Promise<Set<string>> {
  const heartbeats = await queryAll<PresenceItem>({
    KeyConditionExpression: "pk = :pk",
    ExpressionAttributeValues: { ":pk": PRESENCE_PARTITION },
  });
  return new Set(heartbeats.filter((each) => isPresent(each, Date.now())).map((each) => each.agent_id));
}

/**
 * Only a first guess: the index does not say when the holder last replied, so the resolver checks
 * again on META.
 */
function isDue(entry: HandoffIndexEntry, present: ReadonlySet<string>): boolean {
  const { handoff } = entry;
  const watch = {
    timeoutSeconds: Number(setting("HANDOFF_TIMEOUT_SECONDS")),
    isHolderPresent: present.has(handoff.agent_id ?? ""),
  };
  return handoff.status === "CLOSED" || !!overdueAs(entry, handoff, watch, Date.now());
}

async function close({ session_id: sessionId, handoff }: HandoffIndexEntry): Promise<void> {
  try {
    await api.call("closeOverdueHandoff", { sessionId, handoffId: handoff.id });
  } catch (error) {
    // The handoff was claimed, answered, closed or erased since the index was read, or its holder
    // is back.
    if (!isMemoryError(error, "HandoffConflict", "SessionNotFound")) throw error;
  }
}

function measureQueue(entries: HandoffIndexEntry[]): void {
  const now = Date.now();
  const waiting = entries.filter((entry) => entry.handoff.status === "WAITING" && !isExpired(entry, now));
  const earliest = waiting.reduce((time, { handoff }) => Math.min(time, waitingSince(handoff)), now);
  emitMetric(HANDOFFS_WAITING, waiting.length);
  emitMetric(LONGEST_WAIT_SECONDS, Math.round((now - earliest) / 1000), "Seconds");
}

/** One failure does not stop the others. The next minute's run finds whatever is left. */
export async function closeOverdue(): Promise<null> {
  const [present, ...queues] = await Promise.all([presentAgentIds(), ...QUEUES.map(entriesOf)]);
  const entries = queues.flat();
  measureQueue(entries);
  const closes = new PQueue(CLOSES);
  const results = await Promise.allSettled(
    entries.filter((entry) => isDue(entry, present)).map((entry) => closes.add(() => close(entry))),
  );
  const failure = results.find((result) => result.status === "rejected");
  if (failure) throw failure.reason;
  return null;
}
