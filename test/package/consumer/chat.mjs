// Saves one exchange through the API and one through the queue, and prints the context once both are in it.

import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { setTimeout } from "node:timers/promises";
import { MemoryClient } from "manga-memory/client";

// Without the file's credentials, the client has to find those in the environment.
const { credentials, ...outputs } = JSON.parse(readFileSync(".manga-memory/outputs.json", "utf8"));
const failing = createServer((_, response) => response.writeHead(503).end()).unref();
await once(failing.listen(0, "127.0.0.1"), "listening");

const options = { deadlineMs: 60_000, maxAttempts: 1, metrics: () => undefined };
const memory = new MemoryClient({ ...options, outputs });
const cutOff = new MemoryClient({
  ...options,
  outputs: { ...outputs, graphqlUrl: `http://127.0.0.1:${failing.address().port}` },
});

const saved = [];
for (const [index, client] of [memory, cutOff].entries()) {
  const chat = await client.open({ sessionId: "s" });
  const turn = await chat.begin({ messageId: `m${index}`, text: `q${index}` });
  saved.push(await turn.save(`a${index}`));
}

let turns = [];
while (turns.length < 4) {
  await setTimeout(100);
  ({ turns } = await memory.context({ sessionId: "s" }));
}
console.log(JSON.stringify({ saved, texts: turns.map(({ content }) => content) }));
