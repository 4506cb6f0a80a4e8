import { recordKey } from "../../../model/erasure.js";
import { CUSTOMER_INDEX, HANDOFF_INDEX, META, partitionKey, SESSIONS_INDEX } from "../../../model/keys.js";
import { LOBBY_KEY } from "../../../model/lobby.js";
import type { Wire } from "../../support/dynamodb/engine.js";
import { type Ledger, markOf, type SessionRecord, tagsIn } from "../ledger.js";
import type { Finding, Findings } from "./finding.js";
import { checkRemovals } from "./removals.js";
import { checkSession, checkWatcher } from "./session.js";
import { holdsDeadLetters, type Stored } from "./stored.js";

const TOMBSTONE = ["erased_at", "generation", "pk", "sk", "ttl", "v"].join();

/** Compares what callers were told with what is stored. */
export function check(ledger: Ledger, stored: Stored): Finding[] {
  const partitions = new Map<string, Wire[]>(ledger.sessions.map((s) => [partitionKey(s.sessionId), []]));
  const strays = stored.items.filter(
    (item) => item.pk !== LOBBY_KEY.pk && !partitions.get(item.pk)?.push(item),
  );
  const others = Object.values(stored.others).flat();
  const everything = JSON.stringify([stored.items, others]);
  const holdings = { tables: tagsIn(everything), redis: tagsIn(stored.redis) };

  return [
    ...ledger.surprises.map((detail) => ({ kind: "wrong answer", detail }) as const),
    ...ledger.findings,
    ...strays.map(({ pk }) => ({ kind: "wrong session", detail: `nobody started ${pk}` }) as const),
    ...ledger.sessions.flatMap((session) => {
      const items = partitions.get(partitionKey(session.sessionId))!;
      const findings = session.erasure
        ? checkErased(session, items, others, everything)
        : checkSession(session, items, ledger.attempts);
      return [...findings, ...checkRemovals(session, holdings), ...checkWatcher(session)];
    }),
    ...checkIndex(CUSTOMER_INDEX, "customer_id", stored),
    ...checkIndex(HANDOFF_INDEX, "handoff_queue", stored),
    ...checkIndex(SESSIONS_INDEX, "listed", stored),
    ...checkQueues(stored),
  ];
}

function* checkErased(session: SessionRecord, items: Wire[], others: Wire[], everything: string): Findings {
  const { sessionId, customerId } = session;
  const { of, erasureId } = session.erasure!;
  const left = (what: string) => ({ kind: "left after erasure", detail: `${sessionId}: ${what}` }) as const;

  for (const item of items)
    if (item.sk !== META || Object.keys(item).sort().join() !== TOMBSTONE) yield left(item.sk);
  if (everything.includes(markOf(sessionId))) yield left("its text or page context");
  if (of === "customer" && everything.includes(customerId!)) yield left("its customer's id");
  if (others.some((item) => item.session_id === sessionId))
    yield left("an index row or an erasure's checkpoint");

  const key = recordKey(erasureId);
  const status = others.find(({ pk, sk }) => pk === key.pk && sk === key.sk)?.status;
  if (status !== "COMPLETE") yield { kind: "erasure unfinished", detail: `${sessionId}: it is ${status}` };
}

/** A kill between an item's write and its index's must not leave them disagreeing. */
function* checkIndex(name: string, keyAttribute: string, { items, others }: Stored): Findings {
  const rowOf = (item: Wire) => `${item.pk} under ${item[keyAttribute]}`;
  const missing = new Set(items.filter((item) => keyAttribute in item).map(rowOf));
  for (const row of others[name].map(rowOf))
    if (!missing.delete(row)) yield { kind: "index", detail: `${name} has a stale row: ${row}` };
  for (const row of missing) yield { kind: "index", detail: `${name} lacks ${row}` };
}

function* checkQueues({ queues, deadLetters }: Stored): Findings {
  for (const [name, count] of Object.entries(queues))
    if (count > 0 && !holdsDeadLetters(name)) yield { kind: "not drained", detail: `${name} holds ${count}` };
  for (const body of deadLetters) yield { kind: "dead letter", detail: body.slice(0, 300) };
}
