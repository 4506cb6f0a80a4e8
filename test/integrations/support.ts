import { createServer } from "node:http2";
import { text } from "node:stream/consumers";
import { MemoryClient } from "manga-memory/client";
import { onTestFinished } from "vitest";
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

/** Answers Converse on loopback, for the running test. `reply` gives the text, or throws to refuse. */
export async function fakeBedrock(reply: () => string | Promise<string>) {
  const requests: object[] = [];
  const server = createServer(async (request, response) => {
    requests.push({ path: request.url, ...JSON.parse(await text(request)) });
    try {
      const message = { role: "assistant", content: [{ text: await reply() }] };
      response.end(JSON.stringify({ output: { message }, stopReason: "end_turn" }));
    } catch (error) {
      response.writeHead(400, { "x-amzn-errortype": "ValidationException" });
      response.end(JSON.stringify({ message: (error as Error).message }));
    }
  });
  server.on("session", (session) => session.unref());
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close());
  return { requests, endpoint: `http://127.0.0.1:${(server.address() as { port: number }).port}` };
}
