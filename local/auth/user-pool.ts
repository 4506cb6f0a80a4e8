import { createHash, createSecretKey } from "node:crypto";
import { SignJWT } from "jose/jwt/sign";
import { jwtVerify } from "jose/jwt/verify";
import type { DataFolder } from "../data-folder.js";
import type { Template, UserPool } from "../types.js";

/** Nothing refreshes a local token, so it has to outlast any run. */
const TOKEN_LIFETIME = "365d";

/** Issues ID tokens with Cognito's claims. */
export function createUserPool(template: Template, folder: DataFolder): UserPool {
  const key = createSecretKey(folder.deriveKey("user pool"));
  const poolId = template.resources("AWS::Cognito::UserPool")[0]?.ref ?? `${template.region}_local`;
  const audience = template.resources("AWS::Cognito::UserPoolClient")[0]?.ref ?? "local";
  const issuer = `https://cognito-idp.${template.region}.amazonaws.com/${poolId}`;

  return {
    tokenFor: ({ username, groups, name }) =>
      new SignJWT({
        "cognito:username": username,
        // Cognito leaves the claim out for a user in no group.
        "cognito:groups": groups.length > 0 ? groups : undefined,
        name,
        token_use: "id",
      })
        .setProtectedHeader({ alg: "HS256" })
        .setSubject(subjectOf(username))
        .setIssuer(issuer)
        .setAudience(audience)
        .setIssuedAt()
        .setExpirationTime(TOKEN_LIFETIME)
        .sign(key),
    verify: (token) =>
      jwtVerify(token, key, { issuer, audience, algorithms: ["HS256"] }).then(
        ({ payload }) => payload,
        () => undefined,
      ),
  };
}

/** Looks like a UUID, and is the same for a username on every run. */
function subjectOf(username: string): string {
  const hash = createHash("sha256").update(username).digest("hex");
  return hash.replace(/^(.{8})(.{4})(.{4})(.{4})(.{12}).*/, "$1-$2-$3-$4-$5");
}
