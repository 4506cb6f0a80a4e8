import { Hash } from "@smithy/hash-node";
import { SignatureV4 } from "@smithy/signature-v4";
import { type Claim, MAX_CLOCK_SKEW_MS, parseAmzDate, readClaim, sameSignature } from "../auth/signature.js";
import { REGION } from "../template/identity.js";
import type { Credentials, Iam } from "../types.js";
import { S3Error, type S3Request } from "./protocol.js";

export const PAYLOAD_HASH = "x-amz-content-sha256";
export const UNSIGNED_PAYLOAD = "UNSIGNED-PAYLOAD";
const MAX_EXPIRES_SECONDS = 7 * 86_400;

const denied = (message: string): S3Error => new S3Error(403, "AccessDenied", message);

/**
 * The ARN of the role that signed the request, in its headers or in its URL. Runs before the body
 * is read, as S3's check does, so an upload can end after its URL has expired.
 */
export async function authenticate(iam: Iam, request: S3Request): Promise<string> {
  const { query, headers } = request;
  const presigned = "X-Amz-Signature" in query;
  const claim = readClaim(presigned ? asAuthorization(query) : headers.authorization);
  if (claim?.service !== "s3" || claim.region !== REGION || !claim.signedHeaders.includes("host")) {
    throw denied(`The request needs a signature for s3 in ${REGION}.`);
  }
  const role = iam.roleWithKey(claim.accessKeyId);
  if (!role) throw new S3Error(403, "InvalidAccessKeyId", "No role has this access key id.");

  const signature = await (presigned ? signUrl : signHeaders)(request, claim, role.credentials);
  if (!sameSignature(signature, claim)) {
    const message = "The request signature we calculated does not match the signature you provided.";
    throw new S3Error(403, "SignatureDoesNotMatch", message);
  }
  const unsigned = Object.keys(headers).filter(
    (name) => name.startsWith("x-amz-") && name !== PAYLOAD_HASH && !claim.signedHeaders.includes(name),
  );
  if (unsigned.length > 0) throw denied(`These headers were not signed: ${unsigned.join(", ")}.`);
  return role.arn;
}

function asAuthorization(query: S3Request["query"]): string {
  const parts = ["Credential", "SignedHeaders", "Signature"].map(
    (name) => `${name}=${query[`X-Amz-${name}`] ?? ""}`,
  );
  return `${query["X-Amz-Algorithm"] ?? ""} ${parts.join(", ")}`;
}

async function signUrl(request: S3Request, claim: Claim, credentials: Credentials): Promise<unknown> {
  const signingDate = parseAmzDate(request.query["X-Amz-Date"]);
  const expiresIn = Number(request.query["X-Amz-Expires"]);
  const age = Date.now() - signingDate.getTime();
  if (Number.isNaN(age) || !(expiresIn >= 0 && expiresIn <= MAX_EXPIRES_SECONDS)) {
    const message = `A URL needs X-Amz-Date, and X-Amz-Expires of at most ${MAX_EXPIRES_SECONDS} seconds.`;
    throw new S3Error(400, "AuthorizationQueryParametersError", message);
  }
  if (age > expiresIn * 1000) throw denied("Request has expired");
  if (age < -MAX_CLOCK_SKEW_MS) throw denied("Request is not valid yet");

  const unsigned = signedPartOf(request, claim);
  // The signer takes the payload's hash from this header, which a URL neither signs nor carries.
  const headers = { ...unsigned.headers, [PAYLOAD_HASH]: UNSIGNED_PAYLOAD };
  const signed = await signerFor(credentials).presign(
    { ...unsigned, headers },
    {
      signingDate,
      expiresIn,
      signableHeaders: new Set(claim.signedHeaders),
      unsignableHeaders: new Set([PAYLOAD_HASH]),
      unhoistableHeaders: new Set(Object.keys(headers)),
    },
  );
  return signed.query?.["X-Amz-Signature"];
}

async function signHeaders(request: S3Request, claim: Claim, credentials: Credentials): Promise<unknown> {
  const signingDate = parseAmzDate(request.headers["x-amz-date"]);
  if (!(Math.abs(Date.now() - signingDate.getTime()) <= MAX_CLOCK_SKEW_MS)) {
    throw new S3Error(403, "RequestTimeTooSkewed", "The request's time is too far from the current time.");
  }
  if (!claim.signedHeaders.includes(PAYLOAD_HASH)) {
    throw new S3Error(400, "InvalidRequest", `Missing required header for this request: ${PAYLOAD_HASH}`);
  }
  const options = { signingDate, signableHeaders: new Set(claim.signedHeaders) };
  const signed = await signerFor(credentials).sign(signedPartOf(request, claim), options);
  return readClaim(signed.headers.authorization)?.signature;
}

function signerFor(credentials: Credentials): SignatureV4 {
  const sha256 = Hash.bind(null, "sha256");
  return new SignatureV4({ credentials, region: REGION, service: "s3", sha256, uriEscapePath: false });
}

function signedPartOf(
  { method, path, query, headers }: S3Request,
  claim: Claim,
): Parameters<SignatureV4["presign"]>[0] {
  const signed = Object.entries(headers).filter(([name]) => claim.signedHeaders.includes(name));
  return { method, protocol: "http:", hostname: "", path, query, headers: Object.fromEntries(signed) };
}
