// The TypeScript client's share of a burst. It answers each line of its input, and prints the reply.

import { createInterface } from "node:readline";
import { MemoryClient } from "../../client/index.js";

const memory = new MemoryClient({ outputs: process.argv[2], metrics: false });
const toolConfig = { tools: [{ toolSpec: { name: "stock" } }] };

async function post(url, body) {
  return (await globalThis.fetch(url, { method: "POST", body: JSON.stringify(body) })).json();
}

for await (const line of createInterface({ input: process.stdin })) {
  const { sessionId, messageId, text, modelUrl, toolUrl } = JSON.parse(line);
  const chat = await memory.open({ sessionId });
  const { reply = null } = await chat.answer({ messageId, text }, async (exchange) => {
    for (;;) {
      const response = await post(`${modelUrl}/converse`, exchange.toConverse({ toolConfig }));
      await exchange.save(response);
      const [{ toolUse }] = response.output.message.content;
      if (!toolUse) return;
      const content = [{ text: await post(toolUrl, {}) }];
      await exchange.save({ toolResult: { toolUseId: toolUse.toolUseId, content } });
    }
  });
  console.log(JSON.stringify(reply));
}
