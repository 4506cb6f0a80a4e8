import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { refuseUpgrade, type Handlers } from "./listener.js";

interface Api {
  handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void>;
  handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

/** Puts the API at `/graphql`, and the site everywhere else. */
export function route(api: Api, site: Handlers["request"]): Handlers {
  return {
    request: (request, response) =>
      pathOf(request) === "/graphql" ? api.handleRequest(request, response) : site(request, response),
    upgrade(request, socket, head) {
      if (pathOf(request) === "/graphql/realtime") api.handleUpgrade(request, socket, head);
      else refuseUpgrade(socket, "404 Not Found");
    },
  };
}

function pathOf({ url = "" }: IncomingMessage): string {
  return url.replace(/\?.*/s, "");
}
