import { MemoryClient } from "manga-memory/client";
import { PATIENT } from "../client/support.js";
import { allTurns, type TestStack } from "../support/index.js";

/** The built client, as users import it. */
export const clientOf = ({ outputs }: TestStack) =>
  new MemoryClient({ outputs, deadlineMs: PATIENT, metrics: () => undefined });

/** A session's turns, each as `ROLE text name(arguments)`. */
export async function transcript(stack: TestStack, sessionId: string) {
  return (await allTurns(stack.orchestrator, sessionId)).map(({ role, content, toolCalls }) =>
    [role, content, ...(toolCalls ?? []).map((call) => `${call.name}(${call.arguments})`)]
      .filter(Boolean)
      .join(" "),
  );
}
