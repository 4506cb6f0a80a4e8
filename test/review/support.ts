import { listKey } from "../../model/listing.js";
import { appendAll, newSession } from "../support/sessions.js";
import type { TestStack } from "../support/stack.js";

export const REPLY = "m:reply:1";

/** A session with one message and its answer. */
export async function answered(
  { orchestrator }: TestStack,
  { question = "Pluto?", answer = "No idea.", ...start }: Record<string, string> = {},
) {
  const sessionId = await newSession(orchestrator, start);
  const exchange = async (content: string) =>
    (
      await appendAll(orchestrator, sessionId, [
        { responseId: "m", role: "USER", content: question },
        { responseId: REPLY, role: "ASSISTANT", replyTo: "m", content },
      ])
    ).map(({ turn }) => turn);
  const [message, reply] = await exchange(answer);
  const annotate = async (annotations: unknown, responseId = REPLY) => {
    const json = annotations === null ? null : JSON.stringify(annotations);
    const { turn } = await orchestrator.annotateTurn({ sessionId, responseId, annotations: json });
    return JSON.parse(turn.annotations);
  };
  const regenerate = async (content: string) => {
    await orchestrator.rewindSession({ sessionId, fromResponseId: "m" });
    return exchange(content);
  };
  return { sessionId, message, reply, annotate, regenerate };
}

export async function allListed({ supervisor }: TestStack, args: object = {}) {
  const rows = [];
  let nextToken = null;
  do {
    const page = await supervisor.sessions({ ...args, nextToken });
    rows.push(...page.items);
    nextToken = page.nextToken;
  } while (nextToken);
  return rows;
}

export async function rowOf(memory: TestStack, sessionId: string, args: object = {}) {
  return (await allListed(memory, args)).find((row) => row.sessionId === sessionId);
}

/** The items of a session with one message. */
export function seededItems(sessionId: string, createdAt: number, ttl: number) {
  const common = { pk: `SESSION#${sessionId}`, v: 1, ttl };
  const times = { generation: createdAt, created_at: createdAt, updated_at: createdAt };
  return [
    {
      ...common,
      ...times,
      sk: "META",
      session_id: sessionId,
      tier: "GUEST",
      turn_count: 1,
      recent: [],
      listed: listKey("S", createdAt),
    },
    {
      ...common,
      sk: `TURN#${createdAt}#${createdAt}-00000-0badcafe`,
      role: "USER",
      response_id: "m",
      content: "Hello?",
      bytes: 20,
      tokens: 2,
      nonce: "seeded",
    },
  ];
}

export async function seed({ table }: Pick<TestStack, "table">, items: object[]) {
  for (let at = 0; at < items.length; at += 25) {
    const puts = items.slice(at, at + 25).map((Item) => ({ PutRequest: { Item } }));
    await table.client.batchWrite({ RequestItems: { [table.name]: puts } });
  }
}
