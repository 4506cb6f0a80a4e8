// `manga-memory/server`: the shop's side of the web chat.

import { end, leave, rate, upload, vote } from "./actions.js";
import { init } from "./init.js";
import { message } from "./message.js";
import type { ChatHandlerOptions } from "./options.js";
import { admit, checkOrigins } from "./origins.js";
import { logError, Refusal, refusalOf } from "./refusal.js";
import { bodyOf, routeOf } from "./requests.js";
import { visitOf } from "./visit.js";

export type { ChatHandlerOptions, Customer, Responding } from "./options.js";

async function serve(request: Request, options: ChatHandlerOptions): Promise<Response> {
  const route = routeOf(request);
  if (request.method === "OPTIONS") return new Response(null, { status: 204 });
  if (request.method !== "POST") throw new Refusal("invalid", "Only POST is served here.", 405);
  const visit = await visitOf(request, options);
  // A copy, since the headers of a redirect or of a fetched response cannot be added to.
  if (visit instanceof Response) return new Response(visit.body, visit);
  switch (route) {
    case "init":
      return init(visit, await bodyOf(route, request));
    case "message":
      return message(visit, await bodyOf(route, request), options);
    case "upload":
      return Response.json(await upload(visit, await bodyOf(route, request)));
    case "vote":
      return Response.json(await vote(visit, await bodyOf(route, request)));
    case "rate":
      return Response.json(await rate(visit, await bodyOf(route, request)));
    case "end":
      return end(visit, await bodyOf(route, request), options);
    case "leave":
      return Response.json(await leave(visit, await bodyOf(route, request)));
  }
}

/**
 * Serves `connectChat` and `<manga-chat>`. Send it every path below one prefix, such as `/chat/*`. It keeps
 * nothing, so any instance can take any request. The stack needs the prop `customerChat`.
 *
 * @example
 * export const handler = chatHandler({
 *   memory: new MemoryClient(),
 *   identify: async (request) => (await signedInUser(request))?.id,
 *   respond: (exchange) => bedrock.send(new ConverseCommand(exchange.toConverse({ modelId }))),
 * });
 */
export function chatHandler(options: ChatHandlerOptions): (request: Request) => Promise<Response> {
  const { origins = [], onError = logError } = options;
  checkOrigins(origins);
  return async (request) => {
    let cors = {};
    let response: Response;
    try {
      cors = admit(request, origins);
      response = await serve(request, options);
    } catch (error) {
      const { body, status } = refusalOf(error, onError);
      response = Response.json(body, { status });
    }
    const headers = {
      ...cors,
      "cache-control": "no-store, no-transform",
      "x-content-type-options": "nosniff",
    };
    for (const [name, value] of Object.entries(headers)) response.headers.set(name, value);
    return response;
  };
}
