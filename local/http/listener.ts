import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo, Socket } from "node:net";
import type { Duplex } from "node:stream";
import { LocalStackError, codeOf, messageOf } from "../errors.js";
import type { Log } from "../types.js";
import { objectionTo } from "./loopback.js";

export interface Handlers {
  readonly request: (request: IncomingMessage, response: ServerResponse) => Promise<void>;
  readonly upgrade?: (request: IncomingMessage, socket: Duplex, head: Buffer) => void;
}

export interface Listener {
  readonly port: number;
  readonly origin: string;
  /** Until this is called, every request is told to try again. */
  serve(handlers: Handlers): void;
  close(): Promise<void>;
}

export interface ListenOptions {
  readonly port?: number;
  /** Takes any free port if that one cannot be had. */
  readonly orAnyPort?: boolean;
  readonly server?: Server;
  readonly log: Log;
}

export function sendText(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, {
    "content-type": "text/plain; charset=utf-8",
    "x-content-type-options": "nosniff",
  });
  response.end(`${text}\n`);
}

export function refuseUpgrade(socket: Duplex, status: string): void {
  socket.end(`HTTP/1.1 ${status}\r\nconnection: close\r\ncontent-length: 0\r\n\r\n`, () => socket.destroy());
}

/** Listens on loopback, for requests that come from this machine. */
export async function listen(options: ListenOptions): Promise<Listener> {
  const { server = createServer(), log } = options;
  let handlers: Handlers | undefined;
  // Closing an idle connection races with a client that is about to reuse it, so clients close first.
  server.keepAliveTimeout = 10 * 60_000;

  const sockets = new Set<Socket>();
  server.on("connection", (socket) => {
    sockets.add(socket.once("close", () => sockets.delete(socket)));
  });
  server.on("request", (request, response) => {
    const objection = objectionTo(request.headers);
    if (objection) sendText(response, 403, objection);
    else if (!handlers) sendText(response, 503, "The local stack is starting.");
    else {
      handlers.request(request, response).catch((error: unknown) => {
        if (request.socket.destroyed) return;
        log("LocalStack", `A request failed: ${messageOf(error)}`);
        if (response.headersSent) response.destroy();
        else sendText(response, 500, "The local stack failed to answer.");
      });
    }
  });
  server.on("upgrade", (request, socket, head) => {
    socket.on("error", () => socket.destroy());
    if (objectionTo(request.headers)) refuseUpgrade(socket, "403 Forbidden");
    else if (handlers?.upgrade) handlers.upgrade(request, socket, head);
    else refuseUpgrade(socket, "404 Not Found");
  });

  await bind(server, options.port ?? 0).catch((error: unknown) => {
    if (!options.orAnyPort) throw error;
    return bind(server, 0);
  });
  const { port } = server.address() as AddressInfo;
  return {
    port,
    origin: `http://127.0.0.1:${port}`,
    serve(next) {
      handlers = next;
    },
    close: () =>
      new Promise((resolve) => {
        server.close(() => {
          resolve();
        });
        for (const socket of sockets) socket.destroy();
      }),
  };
}

async function bind(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (cause) {
    const problem =
      codeOf(cause) === "EADDRINUSE" ? "is already in use" : `cannot be used (${messageOf(cause)})`;
    throw new LocalStackError(
      `Port ${port} ${problem}. Choose another with --port, or --port 0 for any free one.`,
      {
        cause,
      },
    );
  }
}
