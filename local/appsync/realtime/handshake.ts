import type { IncomingMessage } from "node:http";
import type { SignedRequest } from "../../types.js";
import { refusal } from "../errors.js";
import { isObject, parseJson } from "../json.js";

/** AppSync's guide has an IAM caller sign these to connect. */
const IAM_HEADERS = ["accept", "content-encoding", "content-type"];

/** Clients sign an HTTP request that they never send, and pass its headers as JSON. This is that request. */
export function signedRequest(url: string, headers: unknown, body: string): SignedRequest {
  const entries = Object.entries(isObject(headers) ? headers : {}).flatMap(([name, value]) =>
    typeof value === "string" ? [[name.toLowerCase(), value] as const] : [],
  );
  return { method: "POST", url, headers: Object.fromEntries(entries), body };
}

/** The request that a client signed to connect. Its headers come in a `header-…` subprotocol. */
export function connectRequest({ headers }: IncomingMessage): SignedRequest {
  const encoded = /(?:^|,) *header-([^ ,]+)/.exec(headers["sec-websocket-protocol"] ?? "")?.[1] ?? "";
  const request = signedRequest(
    "/graphql/connect",
    parseJson(Buffer.from(encoded, "base64").toString()),
    "{}",
  );
  const missing = IAM_HEADERS.filter((name) => !request.headers[name]);
  if (request.headers.authorization?.startsWith("AWS4-") && missing.length > 0)
    throw refusal(401, "UnauthorizedException", `An IAM handshake must also sign ${missing.join(" and ")}.`);
  return request;
}
