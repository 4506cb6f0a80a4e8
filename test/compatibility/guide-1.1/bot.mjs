import { isMemoryError } from "manga-memory/client";
import { model } from "./model.mjs";

const system = "You help the customers of a manga shop.";

const tool = (name, description, field) => ({
  type: "function",
  function: {
    name,
    description,
    parameters: { type: "object", properties: { [field]: { type: "string" } }, required: [field] },
  },
});
const tools = [
  tool("stock", "Count a title's copies.", "title"),
  tool("hand_off", "Fetch a person.", "reason"),
];

async function run(chat, call) {
  const { title, reason } = JSON.parse(call.arguments);
  if (call.name === "stock") return `We have 4 copies of ${title}.`;
  await chat.requestHandoff({ reason });
  return "A person will join shortly.";
}

export async function answer(chat, messageId, text) {
  const exchange = await chat.begin({ messageId, text });
  if (!exchange.needsAnswer) return exchange.previousReply;
  try {
    for (let step = 0; step < 5; step++) {
      const completion = await model({ messages: exchange.toOpenAI({ system }), tools });
      await exchange.save(completion);
      const { content, tool_calls: calls } = completion.choices[0].message;
      if (!calls?.length) return content;
      for (const call of calls) {
        await exchange.save({ role: "tool", tool_call_id: call.id, content: await run(chat, call.function) });
      }
    }
    throw new Error("The model kept calling tools.");
  } catch (error) {
    // A person took over while the model was thinking, so show nothing.
    if (!isMemoryError(error, "HandedOff")) throw error;
  }
}
