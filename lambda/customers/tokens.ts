// A customer's token is a signed JWT with a prefix. Without the prefix, AppSync would take it for a
// Cognito token.

import { errors, jwtVerify, SignJWT } from "jose";
import type { CustomerToken } from "../../model/api.js";
import { TOKEN_PREFIX, type TokenClaims, type TokenScope } from "../../model/customer-token.js";

const ALGORITHM = "HS256";

/** `expiresAt` is in epoch milliseconds, and is rounded down to a second. */
export async function signToken(scope: TokenScope, expiresAt: number, key: string): Promise<CustomerToken> {
  const exp = Math.floor(expiresAt / 1000);
  const jwt = await new SignJWT({ scope, exp }).setProtectedHeader({ alg: ALGORITHM }).sign(Buffer.from(key));
  return { token: `${TOKEN_PREFIX}${jwt}`, expiresAt: new Date(exp * 1000).toISOString() };
}

/** Undefined for a token that is forged, damaged or expired. */
export async function claimsOf(token: string, key: string): Promise<TokenClaims | undefined> {
  if (!token.startsWith(TOKEN_PREFIX)) return undefined;
  try {
    const { payload } = await jwtVerify<{ scope: TokenScope; exp: number }>(
      token.slice(TOKEN_PREFIX.length),
      Buffer.from(key),
      { algorithms: [ALGORITHM], requiredClaims: ["scope", "exp"] },
    );
    return { ...payload.scope, expiresAt: payload.exp * 1000 };
  } catch (error) {
    if (error instanceof errors.JOSEError) return undefined;
    throw error;
  }
}
