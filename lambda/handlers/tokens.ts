// Signs customers' tokens for `customerToken`, and is the API's authorizer, which checks them.

import type { AppSyncAuthorizerEvent, AppSyncAuthorizerResult, Context } from "aws-lambda";
import type { LambdaCall, LambdaReply, TokenActions } from "../../model/lambda-calls.js";
import { claimsOf, signToken } from "../customers/tokens.js";
import { secretIn } from "../shared/secret.js";
import { serveActions } from "../shared/serve-actions.js";
import { setting } from "../shared/settings.js";

type Verdict = AppSyncAuthorizerResult<{ claims: string }>;

const serve = serveActions<TokenActions>("META", {
  sign: async (scope) =>
    signToken(
      scope,
      Date.now() + Number(setting("TOKEN_SECONDS")) * 1000,
      await secretIn("TOKEN_KEY_SECRET"),
    ),
});

/** It reads no session, since AppSync keeps the answer. Each resolver checks the claims, expiry included. */
async function authorize({ authorizationToken }: AppSyncAuthorizerEvent): Promise<Verdict> {
  const claims = await claimsOf(authorizationToken, await secretIn("TOKEN_KEY_SECRET"));
  if (!claims) return { isAuthorized: false };
  return {
    isAuthorized: true,
    resolverContext: { claims: JSON.stringify(claims) },
    ttlOverride: Math.max(0, Math.floor((claims.expiresAt - Date.now()) / 1000)),
  };
}

export function handler(
  event: AppSyncAuthorizerEvent | LambdaCall<TokenActions>,
  context: Context,
): Promise<Verdict | LambdaReply<unknown>> {
  return "authorizationToken" in event ? authorize(event) : serve(event, context);
}
