import { MemoryClient, type Turn } from "../../client/index.js";
import type { LocalOutputs } from "../local-stack.js";
import { conversation, customerId, pageContext } from "./conversation.js";
import { seedQueue } from "./seed.js";

/** Saves a conversation through the API, retries its last turn, and prints the context that comes back. */
export async function playDemo(outputs: LocalOutputs): Promise<void> {
  const memory = new MemoryClient({ outputs });
  const { sessionId } = await memory.startSession({ customerId, pageContext });
  const turns = conversation.map((turn, position) => ({
    ...turn,
    sessionId,
    responseId: `demo-${position}`,
  }));

  let duplicate = false;
  for (const turn of [...turns, ...turns.slice(-1)]) ({ duplicate } = await memory.appendTurn(turn));
  const resume = await memory.resume({ customerId });
  if (!resume) throw new Error("The demo failed: its session cannot be resumed.");
  await seedQueue(memory);

  console.log(
    [
      `Saved ${conversation.length} turns, then sent the last one again (duplicate: ${String(duplicate)}).`,
      `This is the context that resume(customerId: "${customerId}") loads for the next prompt:`,
      "",
      ...resume.turns.map((turn) => `  ${turn.role.padEnd(10)} ${textOf(turn)}`),
      "",
      `Session ${resume.session.sessionId}: ${resume.session.turnCount} turns, ` +
        `about ${resume.estimatedTokens} tokens, kept until ${resume.session.expiresAt}.`,
      "",
    ].join("\n"),
  );
}

function textOf({ content, toolCalls }: Turn): string {
  return content ?? (toolCalls ?? []).map((call) => `${call.name}(${call.arguments})`).join(", ");
}
