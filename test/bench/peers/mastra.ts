import { randomUUID } from "node:crypto";
import { DynamoDBStore } from "@mastra/dynamodb";
import { Memory } from "@mastra/memory";
import { clientConfig, createTable, type Store } from "../stores/store.js";
import { type Turn, WINDOW } from "../turns.js";

export async function mastra(endpoint: string): Promise<Store> {
  const indexes = { gsi1: ["gsi1pk", "gsi1sk"], gsi2: ["gsi2pk", "gsi2sk"] };
  const tableName = await createTable(endpoint, "mastra", ["pk", "sk"], indexes);
  const config = { id: "bench", tableName, ...clientConfig(endpoint) };
  const storage = new DynamoDBStore({ name: "dynamodb", config });
  const memory = new Memory({ storage, options: { lastMessages: WINDOW } });
  return {
    name: "Mastra",
    table: tableName,
    async open() {
      const resourceId = randomUUID();
      const { id: threadId } = await memory.createThread({ resourceId });
      const toMessage = ({ id, role, text }: Turn, offsetMs: number) => ({
        id,
        role,
        threadId,
        resourceId,
        createdAt: new Date(Date.now() + offsetMs),
        content: { format: 2, parts: [{ type: "text", text }] },
      });
      const save = (...turns: Turn[]) => memory.saveMessages({ messages: turns.map(toMessage) });
      const load = async () => (await memory.recall({ threadId })).messages;
      return {
        append: save,
        load,
        async exchange(question, answer) {
          await load();
          await save(question, answer);
        },
        remove: () => memory.deleteThread(threadId),
      };
    },
  };
}
