// Node's own HTTP client. `fetch` takes twice the CPU for a request, and is slow to load in a cold Lambda.

import { type IncomingMessage, request as httpRequest } from "node:http";
import { request as httpsRequest } from "node:https";
import { finished } from "node:stream/promises";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";

export interface HttpReply {
  readonly status: number;
  readonly text: string;
}

/** Through the global agent, which keeps connections open. Rejects unless the whole reply arrives. */
export async function post(
  url: string,
  headers: Record<string, string>,
  body: string,
  signal: AbortSignal,
): Promise<HttpReply> {
  const request = /^https:/i.test(url) ? httpsRequest : httpRequest;
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const options = { method: "POST", headers: { ...headers, "accept-encoding": "gzip" }, signal };
    request(url, options, resolve).on("error", reject).end(body);
  });
  const chunks: Buffer[] = [];
  await finished(response.on("data", (chunk: Buffer) => chunks.push(chunk)));
  const bytes = Buffer.concat(chunks);
  const plain = response.headers["content-encoding"] === "gzip" ? await promisify(gunzip)(bytes) : bytes;
  return { status: response.statusCode ?? 0, text: plain.toString() };
}
