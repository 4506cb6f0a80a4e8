import { type Probe, verify } from "./probe.js";

const QUESTION = "Has volume 4 come in?";
const ANSWER = "It came today.";

/**
 * Runs one exchange as a bot in another language would. This also shows that the exchange function
 * can reach the API.
 */
export async function exchangeOverGraphql({
  transport,
  sessionId,
  customerId,
  signal,
}: Probe): Promise<void> {
  const message = { sessionId, customerId, messageId: "check-exchange", text: QUESTION, format: "OPENAI" };
  const { exchange, prompt, degraded } = await transport.call("beginExchange", message, signal);
  verify(!degraded, "The exchange function could not load the conversation.");
  verify(Boolean(prompt?.includes(QUESTION)), "The prompt does not hold the message.");
  const { saved, finalText } = await transport.call(
    "saveReply",
    { exchange, reply: JSON.stringify(ANSWER) },
    signal,
  );
  verify(saved === "STORED" && finalText === ANSWER, "The reply was not stored.");
}
