import type { LocalOutputs } from "../local-stack.js";
import { conversation, customerId, pageContext, type DemoTurn } from "./conversation.js";
import { graphql } from "./graphql.js";

const START = `mutation ($input: StartSessionInput!) { startSession(input: $input) { sessionId } }`;
const APPEND = `mutation ($input: AppendTurnInput!) { appendTurn(input: $input) { sessionId duplicate } }`;
const RESUME = `query ($customerId: ID!) {
  resume(customerId: $customerId) {
    session { sessionId turnCount expiresAt }
    turns { role content toolCalls { id name arguments } }
    estimatedTokens
  }
}`;

interface Context {
  readonly session: { sessionId: string; turnCount: number; expiresAt: string };
  readonly turns: readonly DemoTurn[];
  readonly estimatedTokens: number;
}

/** Saves a conversation through the API, retries its last turn, and prints the context that comes back. */
export async function playDemo(outputs: LocalOutputs): Promise<void> {
  const { startSession } = await graphql<{ startSession: { sessionId: string } }>(outputs, START, {
    input: { customerId, pageContext: JSON.stringify(pageContext) },
  });
  const append = (position: number): Promise<{ appendTurn: { duplicate: boolean } }> =>
    graphql(outputs, APPEND, {
      input: { ...startSession, ...conversation[position], responseId: `demo-${position}` },
    });

  for (const position of conversation.keys()) await append(position);
  const retry = await append(conversation.length - 1);
  const { resume } = await graphql<{ resume: Context }>(outputs, RESUME, { customerId });

  console.log(
    [
      `Saved ${conversation.length} turns, then sent the last one again (duplicate: ${retry.appendTurn.duplicate}).`,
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

function textOf({ content, toolCalls }: DemoTurn): string {
  return content ?? (toolCalls ?? []).map((call) => `${call.name}(${call.arguments})`).join(", ");
}
