import { isUtf8 } from "node:buffer";
import { randomUUID } from "node:crypto";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Api } from "./api.js";
import { malformed, refusal } from "./errors.js";
import { mapValues } from "./json.js";

/** The local stack's own limit. AWS states none. */
const MAX_BODY_BYTES = 4 * 1024 * 1024;
const MAX_REPLY_BYTES = 5 * 1024 * 1024;

export async function serveHttp(api: Api, request: IncomingMessage, response: ServerResponse): Promise<void> {
  response.setHeader("allow", "POST, OPTIONS");
  response.setHeader("access-control-allow-origin", "*");
  if (request.method === "OPTIONS") {
    response.setHeader("access-control-allow-methods", "POST");
    response.setHeader(
      "access-control-allow-headers",
      request.headers["access-control-request-headers"] ?? "",
    );
    response.writeHead(204).end();
    return;
  }
  try {
    send(response, 200, await answer(api, request));
  } catch (error) {
    const { status, errors } = api.explain(error);
    if (status !== 200) response.setHeader("x-amzn-errortype", errors[0]?.errorType ?? "");
    send(response, status, JSON.stringify(status === 200 ? { data: null, errors } : { errors }));
  }
}

async function answer(api: Api, request: IncomingMessage): Promise<string> {
  const { method, url = "/graphql", headersDistinct, socket } = request;
  if (method !== "POST") throw malformed("Send GraphQL requests with POST.", 405);
  const body = await readBody(request);
  const headers = mapValues(headersDistinct, (values) => values?.join(",") ?? "");
  const caller = await api.authenticate({ method, url, headers, body }, socket.remoteAddress);
  if (!isUtf8(body)) throw malformed("The request body must be UTF-8.");
  const reply = JSON.stringify(await api.run(body.toString(), caller));
  if (Buffer.byteLength(reply) > MAX_REPLY_BYTES) {
    throw refusal(
      200,
      "MappingTemplate",
      `Transformation too large: a reply holds ${MAX_REPLY_BYTES} bytes at most.`,
    );
  }
  return reply;
}

/**
 * Past the limit, rejects at once but keeps draining the request, so that the client can read the
 * refusal.
 */
function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    let bytes = 0;
    const refuse = (): void => {
      request.removeAllListeners("data").resume();
      reject(malformed(`The request body is over the limit of ${MAX_BODY_BYTES} bytes.`, 413));
    };
    request.on("data", (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_BODY_BYTES) refuse();
      else chunks.push(chunk);
    });
    request.on("end", () => {
      resolve(Buffer.concat(chunks));
    });
    request.on("error", () => {
      reject(malformed("The request body was cut short."));
    });
    if (Number(request.headers["content-length"]) > MAX_BODY_BYTES) refuse();
  });
}

function send(response: ServerResponse, status: number, body: string): void {
  response.writeHead(status, {
    "content-type": "application/json; charset=utf-8",
    "content-length": Buffer.byteLength(body),
    "x-amzn-requestid": randomUUID(),
  });
  response.end(body);
}
