import { EventEmitter } from "node:events";
import { Agent as HttpAgent, request as httpRequest, type IncomingMessage } from "node:http";
import { Agent as HttpsAgent } from "node:https";
import { text } from "node:stream/consumers";
import { expectSuccess, failure, parseObject, type Reply } from "../aws-json.js";
import type { DataFolder } from "../data-folder.js";
import { LocalStackError, codeOf, messageOf } from "../errors.js";
import { listen, type Listener } from "../http/listener.js";
import type { Log } from "../types.js";
import { addIndex, type NewIndex } from "./add-index.js";
import { loadDynalite } from "./iterators.js";
import { recover } from "./recovery.js";

const CALL_TIMEOUT_MS = 30_000;
/** Below the five seconds after which Node's servers close an idle connection. */
const IDLE_CONNECTION_MS = 2000;

/** Where items are stored. Each `send` makes exactly one call, and never rejects. */
export interface Engine {
  readonly endpoint: string;
  /** The embedded engine's port. It answers no request until the stack calls `serve` on it. */
  readonly listener?: Listener;
  send(action: string, request: object): Promise<Reply>;
  addIndex(request: NewIndex): Promise<void>;
  close(): Promise<void>;
}

/** Local engines want a well-formed signature, and check nothing more. */
function headersFor(action: string): Record<string, string> {
  return {
    "content-type": "application/x-amz-json-1.0",
    "x-amz-target": `DynamoDB_20120810.${action}`,
    "x-amz-date": "20250101T000000Z",
    authorization:
      "AWS4-HMAC-SHA256 Credential=local/20250101/us-east-1/dynamodb/aws4_request, SignedHeaders=host, Signature=0",
  };
}

function toReply(status: number, payload = ""): Reply {
  const body = parseObject(payload);
  if (body) return { status, body };
  return failure(
    "InternalFailure",
    `DynamoDB answered HTTP ${status} without JSON.`,
    status === 200 ? 502 : status,
  );
}

/**
 * dynalite on disk. Its request handler is detached from its server, so that every request goes
 * through the stack's checks first.
 */
export async function embeddedEngine(folder: DataFolder, log: Log): Promise<Engine> {
  const path = folder.subfolder("dynamodb");
  const [startDynalite, noteCleanStop] = await Promise.all([loadDynalite(), recover(path)]);
  const { server, store } = startDynalite(path);
  const [handle] = server.listeners("request") as [(request: object, response: object) => void];
  server.removeAllListeners("request");
  const listener = await listen({ server, port: folder.ports.dynamodb, orAnyPort: true, log });

  const running = new Set<Promise<Reply>>();
  let closed = false;
  const call = (action: string, input: object): Promise<Reply> =>
    new Promise<Reply>((resolve) => {
      // A minimal request and response, with only what dynalite uses, to avoid a trip through a
      // socket.
      const request = Object.assign(new EventEmitter(), {
        method: "POST",
        url: "/",
        headers: headersFor(action),
      });
      const response = {
        statusCode: 200,
        setHeader: (): void => undefined,
        end: (payload?: string): void => {
          resolve(toReply(response.statusCode, payload));
        },
      };
      handle(request, response);
      request.emit("data", Buffer.from(JSON.stringify(input)));
      request.emit("end");
    }).catch((error: unknown) =>
      // dynalite throws while it reads a request, such as one with a null for an attribute's value.
      failure("SerializationException", `A part of the request has the wrong type (${messageOf(error)}).`),
    );

  return {
    endpoint: listener.origin,
    listener,
    async send(action, input) {
      if (closed) return failure("ServiceUnavailable", "The local stack has stopped.", 503);
      const reply = call(action, input);
      running.add(reply);
      return reply.finally(() => running.delete(reply));
    },
    addIndex: (request) => addIndex(store, request),
    async close() {
      // dynalite throws, uncatchably, if its database closes under a call.
      closed = true;
      await Promise.all(running);
      await listener.close();
      noteCleanStop();
    },
  };
}

export function remoteEngine(endpoint: string): Engine {
  const url = URL.parse(endpoint);
  if (url?.protocol !== "http:" && url?.protocol !== "https:") {
    throw new LocalStackError(
      `The DynamoDB endpoint "${endpoint}" is not a URL such as http://127.0.0.1:8000.`,
    );
  }
  const agent = new (url.protocol === "http:" ? HttpAgent : HttpsAgent)({
    keepAlive: true,
    timeout: IDLE_CONNECTION_MS,
  });
  let closed = false;

  return {
    endpoint,
    async send(action, input) {
      try {
        if (closed) throw new Error("the local stack has stopped");
        const response = await new Promise<IncomingMessage>((resolve, reject) => {
          const options = { method: "POST", agent, headers: headersFor(action), timeout: CALL_TIMEOUT_MS };
          const request = httpRequest(url, options, resolve).on("error", reject);
          request.on("timeout", () => request.destroy(new Error("timed out"))).end(JSON.stringify(input));
        });
        return toReply(response.statusCode ?? 500, await text(response));
      } catch (error) {
        const cause = messageOf(error) || String(codeOf(error));
        return failure("ServiceUnavailable", `DynamoDB did not answer (${cause}).`, 503);
      }
    },
    async addIndex({ index, ...table }) {
      expectSuccess(
        await this.send("UpdateTable", { ...table, GlobalSecondaryIndexUpdates: [{ Create: index }] }),
      );
    },
    close() {
      closed = true;
      agent.destroy();
      return Promise.resolve();
    },
  };
}
