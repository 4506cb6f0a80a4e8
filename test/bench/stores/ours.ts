import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { LocalOutputs } from "../../../cli/local-stack.js";
// The built client, since tsx adds code of its own to the source.
import { MemoryClient } from "../../../dist/esm/client.js";
import { OURS } from "../results.js";
import type { Turn } from "../turns.js";

/**
 * A signed-in customer's session, which costs more than a guest's: it is in the customer index. Its window slides,
 * so that every load is the same ten turns as the floor's. The part `prompts` has the default window's units.
 */
export function ours(outputs: LocalOutputs) {
  const memory = new MemoryClient({ outputs, metrics: false });
  return {
    name: OURS,
    table: outputs.tableName,
    async open() {
      const customerId = randomUUID();
      const { sessionId } = await memory.startSession({ customerId });
      return {
        append: ({ id, role, text }: Turn) =>
          memory.appendTurn({ sessionId, responseId: id, role: role.toUpperCase(), content: text }),
        load: async () => (await memory.context({ sessionId })).turns,
        async exchange(question: Turn, answer: Turn) {
          const chat = await memory.open({ sessionId, customerId, window: "sliding" });
          const turn = await chat.begin({ messageId: question.id, text: question.text });
          const saved = await turn.save(answer.text);
          if (turn.degraded || saved !== "stored") throw new Error("The exchange met an outage.");
        },
        async remove() {
          const { erasureId } = await memory.eraseSession({ sessionId });
          while ((await memory.erasure({ erasureId })).status !== "COMPLETE") await sleep(200);
        },
        events: (signal: AbortSignal) => memory.onTurn({ sessionId }, { signal }),
      };
    },
  };
}
