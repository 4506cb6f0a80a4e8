import { createServer, type IncomingMessage, request } from "node:http";
import { connect, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { listen, type TestStack } from "../support/index.js";

type Body = ReturnType<typeof JSON.parse>;

/** Gives the reply to one field. `forward` asks the stack. */
export type Answer = (forward: () => Promise<Body>, variables: Body) => Body;

export const refusal = (errorType: string) => () => ({
  data: null,
  errors: [{ errorType, message: "Injected." }],
});

/** A loopback address for the stack's API, at which a test can answer fields itself or shut WebSockets out. */
export async function inFrontOf(
  { outputs }: Pick<TestStack, "outputs">,
  answers: Record<string, Answer>,
  { webSockets = true } = {},
) {
  const { hostname: host, port } = new URL(outputs.graphqlUrl);
  const server = createServer(async (incoming, outgoing) => {
    const body = await text(incoming);
    const forward = async () => {
      const reply = await new Promise<IncomingMessage>((resolve, reject) => {
        const { method, url: path, headers } = incoming;
        request({ host, port, method, path, headers }, resolve).on("error", reject).end(body);
      });
      return JSON.parse(await text(reply));
    };
    const { query, variables } = JSON.parse(body);
    const answer = answers[/\{ (\w+)/.exec(query)![1]] ?? forward;
    outgoing.end(JSON.stringify(await answer(forward, variables)));
  });
  server.on("upgrade", (incoming, socket: Socket) => {
    if (!webSockets) return socket.destroy();
    const upstream = connect(Number(port), host);
    const headers = Object.entries(incoming.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${incoming.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.on("error", () => upstream.destroy()).pipe(upstream);
    return upstream.on("error", () => socket.destroy()).pipe(socket);
  });
  const { endpoint, stop } = await listen(server);
  onTestFinished(async () => void (await stop()));
  return { outputs: { ...outputs, graphqlUrl: `${endpoint}/graphql` } };
}
