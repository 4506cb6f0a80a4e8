import type { IncomingMessage } from "node:http";
import type { SignedRequest } from "../../types.js";
import { isObject, parseJson } from "../json.js";

/** Clients sign an HTTP request that they never send, and pass its headers as JSON. This is that request. */
export function signedRequest(url: string, headers: unknown, body: string): SignedRequest {
  const entries = Object.entries(isObject(headers) ? headers : {}).flatMap(([name, value]) =>
    typeof value === "string" ? [[name.toLowerCase(), value] as const] : [],
  );
  return { method: "POST", url, headers: Object.fromEntries(entries), body };
}

/** The headers come in a `header-…` subprotocol or, from older clients, in the query string. */
export function connectRequest({ headers, url = "" }: IncomingMessage): SignedRequest {
  const encoded =
    /(?:^|,) *header-([^ ,]+)/.exec(headers["sec-websocket-protocol"] ?? "")?.[1] ??
    new URLSearchParams(url.split("?")[1]).get("header")?.replaceAll(" ", "+");
  return signedRequest("/graphql/connect", parseJson(Buffer.from(encoded ?? "", "base64").toString()), "{}");
}
