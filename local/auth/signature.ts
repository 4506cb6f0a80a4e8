import { createHash, timingSafeEqual } from "node:crypto";
import { parse as parseQuery } from "node:querystring";
import { Hash } from "@smithy/hash-node";
import { SignatureV4 } from "@smithy/signature-v4";
import type { Credentials, SignedRequest } from "../types.js";

export const MAX_CLOCK_SKEW_MS = 5 * 60_000;
const AUTHORIZATION =
  /^AWS4-HMAC-SHA256 Credential=([^/]+)\/\d{8}\/([^/]+)\/([^/]+)\/aws4_request, ?SignedHeaders=([^,]+), ?Signature=([0-9a-f]{64})$/;

/** What a request says about its own signature. */
export interface Claim {
  readonly accessKeyId: string;
  readonly region: string;
  readonly service: string;
  readonly signedHeaders: readonly string[];
  readonly signature: string;
}

export function readClaim(authorization = ""): Claim | undefined {
  const [, accessKeyId, region, service, signedHeaders, signature] = AUTHORIZATION.exec(authorization) ?? [];
  if (!accessKeyId || !region || !service || !signedHeaders || !signature) return undefined;
  return { accessKeyId, region, service, signedHeaders: signedHeaders.split(";"), signature };
}

/** Signs the request again with the secret key, and compares. */
export async function holds(
  claim: Claim,
  request: SignedRequest,
  credentials: Credentials,
): Promise<boolean> {
  const signingDate = parseAmzDate(request.headers["x-amz-date"]);
  const recent = Math.abs(Date.now() - signingDate.getTime()) <= MAX_CLOCK_SKEW_MS;
  if (!recent || !claim.signedHeaders.includes("host")) return false;

  // The signer trusts this header instead of hashing the body, so the body is checked against it
  // here.
  const statedHash = request.headers["x-amz-content-sha256"];
  if (statedHash !== undefined && statedHash !== createHash("sha256").update(request.body).digest("hex"))
    return false;

  const { region, service, signedHeaders } = claim;
  const [path = "/", ...query] = request.url.split("?");
  const signed = await new SignatureV4({
    credentials,
    region,
    service,
    sha256: Hash.bind(null, "sha256"),
    applyChecksum: false,
  }).sign(
    {
      method: request.method,
      protocol: "http:",
      hostname: "",
      path,
      query: parseQuery(query.join("?")) as Record<string, string | string[]>,
      headers: Object.fromEntries(
        Object.entries(request.headers).filter(([name]) => signedHeaders.includes(name)),
      ),
      body: request.body,
    },
    { signingDate, signableHeaders: new Set(signedHeaders) },
  );
  return sameSignature(readClaim(signed.headers.authorization)?.signature, claim);
}

export function sameSignature(expected: unknown, claim: Claim): boolean {
  return typeof expected === "string" && timingSafeEqual(Buffer.from(expected), Buffer.from(claim.signature));
}

export function parseAmzDate(text = ""): Date {
  const parts = /^(\d{4})(\d\d)(\d\dT\d\d)(\d\d)(\d\dZ)$/;
  return new Date(parts.test(text) ? text.replace(parts, "$1-$2-$3:$4:$5") : NaN);
}
