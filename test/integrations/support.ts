import { createHash } from "node:crypto";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { MemoryClient } from "manga-memory/client";
import { onTestFinished } from "vitest";
import { PATIENT } from "../client/support.js";
import { allTurns, listen, type TestStack } from "../support/index.js";

/** The built client, as users import it. It would wait past any test's timeout for a call that is wrongly left running. */
export const clientOf = ({ outputs }: TestStack, redact?: (text: string) => string, waitMs = 10 * PATIENT) =>
  new MemoryClient({ outputs, redact, deadlineMs: PATIENT, waitMs, metrics: () => undefined });

/** A session's turns, each as `ROLE text name(arguments)`. */
export async function transcript(stack: TestStack, sessionId: string) {
  return (await allTurns(stack.orchestrator, sessionId)).map(({ role, content, toolCalls }) =>
    [role, content, ...(toolCalls ?? []).map((call) => `${call.name}(${call.arguments})`)]
      .filter(Boolean)
      .join(" "),
  );
}

/** A person claims the conversation. */
export async function takeOver(stack: TestStack, sessionId: string) {
  await stack.orchestrator.requestHandoff({ sessionId, reason: "Refund" });
  await stack.agent.claimHandoff({ sessionId });
}

/** As a model that binds its reasoning to everything before it. */
export const signatureOf = (before: unknown) =>
  createHash("sha256").update(JSON.stringify(before)).digest("base64");

/** Stands in for a model's HTTP API on loopback, until the test ends. A stream is that of the Responses API. */
export async function startModel(answerTo: (body) => object) {
  const requests: ReturnType<typeof JSON.parse>[] = [];
  const { endpoint, stop } = await listen(
    createServer(async (request, response) => {
      requests.push(await json(request));
      const body = requests.at(-1);
      const answer = answerTo(body);
      response.setHeader("content-type", body.stream ? "text/event-stream" : "application/json");
      const event = { type: "response.completed", response: answer };
      response.end(body.stream ? `data: ${JSON.stringify(event)}\n\n` : JSON.stringify(answer));
    }),
  );
  onTestFinished(async () => void (await stop()));
  return { requests, options: { baseURL: endpoint, apiKey: "test", maxRetries: 0 } };
}
