import { Sha256 } from "@aws-crypto/sha256-js";
import { SignatureV4 } from "@smithy/signature-v4";
import type { LocalOutputs } from "../local-stack.js";

/** One GraphQL request, signed as the orchestrator. */
export async function graphql<Data>(outputs: LocalOutputs, query: string, variables: object): Promise<Data> {
  const { protocol, hostname, host, pathname: path } = new URL(outputs.graphqlUrl);
  const { headers, body } = (await new SignatureV4({
    service: "appsync",
    region: outputs.region,
    credentials: outputs.credentials.orchestrator,
    sha256: Sha256,
  }).sign({
    method: "POST",
    protocol,
    hostname,
    path,
    headers: { host, "content-type": "application/json" },
    body: JSON.stringify({ query, variables }),
  })) as { headers: Record<string, string>; body: string };

  const response = await fetch(outputs.graphqlUrl, { method: "POST", headers, body });
  const { data, errors } = (await response.json()) as { data: Data; errors?: { message: string }[] };
  if (errors?.[0]) throw new Error(`The demo failed: ${errors[0].message}`);
  return data;
}
