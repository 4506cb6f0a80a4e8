// Passes a request on to a loopback port. Its Host header goes as it came, since a signature covers it.

import { type IncomingMessage, request } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";

const host = "127.0.0.1";

export interface Reply {
  readonly status: number;
  readonly body: string;
}

export const portOf = (url: string) => Number(new URL(url).port);

export async function relayRequest(port: number, incoming: IncomingMessage, body: string): Promise<Reply> {
  const { method, url: path, headers } = incoming;
  const reply = await new Promise<IncomingMessage>((resolve, reject) => {
    request({ host, port, path, method, headers, agent: false }, resolve).on("error", reject).end(body);
  });
  return { status: reply.statusCode!, body: await text(reply) };
}

/** Gives the socket on which a WebSocket's handshake has been sent on. */
export function relayUpgrade(port: number, { url, headers }: IncomingMessage) {
  const socket = connect(port, host);
  const lines = Object.entries(headers).map(([name, value]) => `${name}: ${value}\r\n`);
  socket.write(`GET ${url} HTTP/1.1\r\n${lines.join("")}\r\n`);
  return socket;
}
