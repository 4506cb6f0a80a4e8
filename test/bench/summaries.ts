// How many facts the excerpts keep, and how fast a session is rebuilt: `npx tsx test/bench/summaries.ts`.

import { turnKey } from "../../model/keys.js";
import { MAX_TURNS_PER_SESSION } from "../../model/limits.js";
import { makeTurnId } from "../../model/turn-id.js";
import { halfOf, recallOf } from "../summaries/measure.js";
import { readConversations } from "../support/conversations.js";
import { newSession } from "../support/sessions.js";
import { startTestStack } from "../support/stack.js";

for (const half of ["tuning", "held out"] as const) {
  console.log(`The ${half} half`);
  console.table(recallOf(halfOf(half)).map((row) => ({ ...row, share: `${(100 * row.share).toFixed(1)}%` })));
}

const memory = await startTestStack();
const sentences = readConversations().flatMap(({ messages }) =>
  messages.filter(({ role }) => role === "user" || role === "assistant").map(({ content }) => content ?? ""),
);

/** Straight into the table, since appends would write summaries on the way. */
async function seed(sessionId: string, bytesPerTurn: number) {
  const { generation, ttl } = (await memory.table.get(sessionId))!;
  let next = 0;
  for (let first = 0; first < MAX_TURNS_PER_SESSION; first += 25) {
    const writes = Array.from({ length: 25 }, (_, offset) => {
      let content = "";
      do content += `${sentences[next++ % sentences.length]} `;
      while (Buffer.byteLength(content) < bytesPerTurn);
      const key = turnKey(sessionId, generation, makeTurnId(generation, first + offset, "00000000"));
      return { PutRequest: { Item: { ...key, ttl, role: offset % 2 ? "ASSISTANT" : "USER", content } } };
    });
    await memory.table.client.batchWrite({ RequestItems: { [memory.table.name]: writes } });
  }
  await memory.table.set(sessionId, "META", "turn_count", MAX_TURNS_PER_SESSION);
}

for (const bytesPerTurn of [0, 1000, 4000]) {
  const sessionId = await newSession(memory.orchestrator);
  await seed(sessionId, bytesPerTurn);
  const start = performance.now();
  const { turnCount } = await memory.orchestrator.summarizeSession({ sessionId });
  const seconds = ((performance.now() - start) / 1000).toFixed(1);
  console.log(
    `Turns of ${bytesPerTurn || "their natural size in"} bytes: ${turnCount} folded in ${seconds} s`,
  );
}
await memory.stop();
