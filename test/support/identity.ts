import { Hash } from "@smithy/hash-node";
import { SignatureV4 } from "@smithy/signature-v4";
import type { Credentials } from "../../local/types.js";

export interface Endpoint {
  readonly graphqlUrl: string;
  readonly region: string;
}

/** IAM credentials, a Cognito token, or neither. */
export interface Identity {
  readonly credentials?: Credentials;
  readonly token?: string;
}

/** What an IAM caller signs to open a WebSocket. */
const HANDSHAKE = {
  accept: "application/json, text/javascript",
  "content-encoding": "amz-1.0",
  "content-type": "application/json; charset=UTF-8",
};

/** The headers with which this identity posts `body` to the API, or to a path below it. */
export async function headersFor(endpoint: Endpoint, identity: Identity, body: string, subpath = "") {
  const { protocol, hostname, host, pathname } = new URL(endpoint.graphqlUrl + subpath);
  const headers = { host, "content-type": "application/json", ...(subpath === "/connect" && HANDSHAKE) };
  const { credentials, token } = identity;
  if (token !== undefined) return { ...headers, authorization: token };
  if (credentials === undefined) return headers;

  const signer = new SignatureV4({
    service: "appsync",
    region: endpoint.region,
    credentials,
    sha256: Hash.bind(null, "sha256"),
  });
  return (await signer.sign({ method: "POST", protocol, hostname, path: pathname, headers, body })).headers;
}
