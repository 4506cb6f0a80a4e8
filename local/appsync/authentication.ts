import type { Resource, Services, SignedRequest } from "../types.js";
import { refusal } from "./errors.js";
import type { JsonObject } from "./json.js";
import { createLambdaAuthorizer } from "./lambda-authorizer.js";
import type { ApiProperties } from "./resources.js";

export const IAM = "AWS_IAM";
export const COGNITO = "AMAZON_COGNITO_USER_POOLS";
export const LAMBDA = "AWS_LAMBDA";

/** What `util.authType()` gives. */
export const AUTH_TYPES = {
  [IAM]: "IAM Authorization",
  [COGNITO]: "User Pool Authorization",
  [LAMBDA]: "Lambda Authorization",
};

/** AppSync takes any bare JWT for a user pool's, and never shows it to a Lambda authorizer. */
const JWT = /^(Bearer )?eyJ[\w-]*\.[\w-]*\.[\w-]*$/;

export type Caller = { readonly identity: JsonObject; readonly headers: SignedRequest["headers"] } & (
  | { readonly mode: typeof IAM; readonly roleArn: string }
  | { readonly mode: typeof COGNITO; readonly groups: readonly unknown[] }
  | { readonly mode: typeof LAMBDA }
);

/** Rejects with a 401 refusal unless the request carries good credentials of a mode the API has. */
export type Authenticate = (request: SignedRequest, sourceIp: string | undefined) => Promise<Caller>;

export function createAuthenticator(api: Resource<ApiProperties>, services: Services): Authenticate {
  const { iam, userPool, template } = services;
  const providers = [api.properties, ...(api.properties.AdditionalAuthenticationProviders ?? [])];
  const modes = providers.map((each) => each.AuthenticationType);
  const unsupported = modes.find((mode) => !(mode in AUTH_TYPES));
  if (unsupported) throw new Error(`The local AppSync has no ${unsupported} authorization.`);
  const config = providers.find((each) => each.AuthenticationType === LAMBDA)?.LambdaAuthorizerConfig;
  const askAuthorizer = config && createLambdaAuthorizer(api, config, services);

  async function signer(request: SignedRequest, sourceIp: string[]): Promise<Caller | undefined> {
    const roleArn = modes.includes(IAM) ? await iam.authenticate(request, "appsync") : undefined;
    if (roleArn === undefined) return undefined;
    const roleName = roleArn.slice(roleArn.lastIndexOf("/") + 1);
    const identity = {
      accountId: template.accountId,
      userArn: `arn:aws:sts::${template.accountId}:assumed-role/${roleName}/local`,
      username: `${iam.credentialsFor(roleArn).accessKeyId}:local`,
      sourceIp,
      cognitoIdentityPoolId: null,
      cognitoIdentityId: null,
      cognitoIdentityAuthType: null,
      cognitoIdentityAuthProvider: null,
    };
    return { mode: IAM, roleArn, identity, headers: request.headers };
  }

  async function user({ headers }: SignedRequest, sourceIp: string[]): Promise<Caller | undefined> {
    const token = headers.authorization?.replace(/^Bearer /, "");
    const claims = token && modes.includes(COGNITO) ? await userPool.verify(token) : undefined;
    if (!claims) return undefined;
    const groups = claims["cognito:groups"] ?? null;
    const username = claims["cognito:username"] ?? claims.username;
    const identity = { sub: claims.sub, username, issuer: claims.iss, claims, sourceIp, groups };
    return { mode: COGNITO, groups: Array.isArray(groups) ? groups : [], identity, headers };
  }

  async function bearer(request: SignedRequest): Promise<Caller | undefined> {
    const resolverContext = await askAuthorizer?.(request);
    return resolverContext && { mode: LAMBDA, identity: { resolverContext }, headers: request.headers };
  }

  return async (request, sourceIp) => {
    const { authorization = "" } = request.headers;
    const withToken = JWT.test(authorization) ? user : bearer;
    const identify = authorization.startsWith("AWS4-") ? signer : withToken;
    const caller = await identify(request, sourceIp ? [sourceIp] : []);
    if (caller) return caller;
    const message = authorization
      ? "The signature or token in the Authorization header is invalid or has expired."
      : "Missing Authorization header. Sign the request, or send a token.";
    throw refusal(401, "UnauthorizedException", message);
  };
}
