import { randomUUID } from "node:crypto";
import { DynamoDBChatMessageHistory } from "@langchain/community/stores/message/dynamodb";
import { AIMessage, HumanMessage } from "@langchain/core/messages";
import { clientConfig, createTable, type Store } from "../stores/store.js";
import type { Turn } from "../turns.js";

const toMessage = ({ role, text }: Turn) => (role === "user" ? new HumanMessage(text) : new AIMessage(text));

export async function langChain(endpoint: string): Promise<Store> {
  const tableName = await createTable(endpoint, "langchain", ["id"]);
  return {
    name: "LangChain",
    table: tableName,
    async open() {
      const history = new DynamoDBChatMessageHistory({
        tableName,
        partitionKey: "id",
        sessionId: randomUUID(),
        config: clientConfig(endpoint),
      });
      return {
        append: (turn) => history.addMessage(toMessage(turn)),
        load: () => history.getMessages(),
        async exchange(...turns) {
          await history.getMessages();
          await history.addMessages(turns.map(toMessage));
        },
        remove: () => history.clear(),
      };
    },
  };
}
