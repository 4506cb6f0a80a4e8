import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { WebSocketServer } from "ws";
import { LocalStackError, messageOf } from "../errors.js";
import type { Services } from "../types.js";
import { Api } from "./api.js";
import { serveHttp } from "./http.js";
import { Connection, SUBPROTOCOL } from "./realtime/connection.js";

export interface AppSync {
  /** Serves `/graphql`. */
  handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void>;
  /** Serves `/graphql/realtime`. */
  handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
  close(): Promise<void>;
}

const MAX_FRAME_BYTES = 256 * 1024;

/**
 * Runs the template's AppSync API. Throws if AWS would not deploy it, or if it uses a feature that
 * the local stack lacks.
 */
export function createAppSync(services: Services): AppSync {
  const api = loadApi(services);
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: MAX_FRAME_BYTES,
    handleProtocols: (offered) => offered.has(SUBPROTOCOL) && SUBPROTOCOL,
  });
  return {
    handleRequest: (request, response) => serveHttp(api, request, response),
    handleUpgrade(request, socket, head) {
      sockets.handleUpgrade(request, socket, head, (client) => {
        new Connection(api, client, request).serve();
      });
    },
    close: () =>
      new Promise((resolve) => {
        sockets.close(() => {
          resolve();
        });
        for (const client of sockets.clients) client.terminate();
      }),
  };
}

function loadApi(services: Services): Api {
  try {
    return new Api(services);
  } catch (cause) {
    throw new LocalStackError(`Cannot run the template's API. ${messageOf(cause)}`, { cause });
  }
}
