import { once } from "node:events";
import { createServer, type Http2ServerResponse } from "node:http2";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export type BedrockAnswer = (response: Http2ServerResponse) => void;

const json =
  (status: number, body: object, headers = {}): BedrockAnswer =>
  (response) =>
    response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));

export const says = (reply: string, stopReason = "end_turn") =>
  json(200, { output: { message: { role: "assistant", content: [{ text: reply }] } }, stopReason });

export const refuses = (status: number, type: string, message: string) =>
  json(status, { message }, { "x-amzn-errortype": type });

type Body = ReturnType<typeof JSON.parse>;

/** Stands in for Bedrock's Converse, on loopback. */
export async function startBedrock(answerTo: (body: Body) => BedrockAnswer | Promise<BedrockAnswer>) {
  const requests: { path: string; body: Body }[] = [];
  const server = createServer(async (request, response) => {
    const body = JSON.parse(await text(request));
    requests.push({ path: decodeURIComponent(request.url), body });
    (await answerTo(body))(response);
  });
  server.on("session", (session) => session.unref());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const endpoint = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { requests, endpoint, stop: () => void server.close() };
}
