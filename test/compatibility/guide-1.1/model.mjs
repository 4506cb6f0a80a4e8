/* global crypto */
const says = (message) => ({ choices: [{ message: { role: "assistant", content: null, ...message } }] });
const calls = (name, input) =>
  says({
    tool_calls: [
      { id: crypto.randomUUID(), type: "function", function: { name, arguments: JSON.stringify(input) } },
    ],
  });

export async function model({ messages }) {
  const { role, content } = messages.at(-1);
  if (role === "tool") return says({ content });
  if (content.includes("person")) return calls("hand_off", { reason: "Asked for a person" });
  if (content.includes("stock")) return calls("stock", { title: "Monster" });
  return says({ content: `You first said: ${messages[1].content}` });
}
