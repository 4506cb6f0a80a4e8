// An API's Lambda authorizer, and AppSync's cache of its answers, which is by token and not by query.

import { randomUUID } from "node:crypto";
import type { Resource, Services, SignedRequest, Template } from "../types.js";
import { refusal } from "./errors.js";
import { isObject, type JsonObject, own, parseJson } from "./json.js";
import type { ApiProperties, LambdaAuthorizerConfig } from "./resources.js";

const DEFAULT_CACHE_SECONDS = 300;
const MAX_CACHE_SECONDS = 3600;
const MAX_TOKEN_LENGTH = 2048;
/** The local stack's own limit. Past it, the oldest answer is dropped. */
const MAX_CACHED = 10_000;

/** Gives the `resolverContext` of a request whose token is admitted. */
export type AskAuthorizer = (request: SignedRequest) => Promise<JsonObject | undefined>;

interface Answer {
  readonly resolverContext: JsonObject | undefined;
  readonly keptUntil: number;
}

interface Permission {
  readonly Action: string;
  readonly FunctionName: string;
  readonly Principal: string;
  readonly SourceArn?: string;
}

function mayInvoke(template: Template, api: Resource<ApiProperties>, functionArn: string): boolean {
  const apiArn = api.attribute("Arn");
  return template
    .resources<Permission>("AWS::Lambda::Permission")
    .some(
      ({ properties: { Action, FunctionName, Principal, SourceArn = apiArn } }) =>
        Action === "lambda:InvokeFunction" &&
        Principal === "appsync.amazonaws.com" &&
        FunctionName === functionArn &&
        SourceArn === apiArn,
    );
}

function operationIn({ url, body }: SignedRequest): object {
  if (url.endsWith("/connect")) return { queryString: "", operationName: "DeepDish:Connect", variables: {} };
  const operation = parseJson(Buffer.from(body).toString());
  return {
    queryString: own(operation, "query"),
    operationName: own(operation, "operationName") ?? null,
    variables: own(operation, "variables") ?? {},
  };
}

function failure(message: string): Error {
  return refusal(500, "AuthorizerFailureException", message);
}

function answerIn(reply: unknown, defaultSeconds: number): Answer {
  const context = own(reply, "resolverContext") ?? {};
  if (!isObject(context) || Object.values(context).some((value) => typeof value === "object")) {
    throw failure("The authorizer's resolverContext must be flat.");
  }
  if (own(reply, "deniedFields") !== undefined) throw failure("The local AppSync has no deniedFields.");
  const seconds = Math.min(Number(own(reply, "ttlOverride") ?? defaultSeconds), MAX_CACHE_SECONDS);
  return {
    resolverContext: own(reply, "isAuthorized") === true ? context : undefined,
    keptUntil: Date.now() + seconds * 1000,
  };
}

export function createLambdaAuthorizer(
  api: Resource<ApiProperties>,
  config: LambdaAuthorizerConfig,
  { template, lambdas }: Services,
): AskAuthorizer {
  const { AuthorizerUri, AuthorizerResultTtlInSeconds = DEFAULT_CACHE_SECONDS } = config;
  if (!mayInvoke(template, api, AuthorizerUri))
    throw new Error("No permission lets the API call its authorizer.");
  const wellFormed = new RegExp(`^(?:${config.IdentityValidationExpression ?? ".+"})$`);
  const answers = new Map<string, Answer>();

  async function ask(authorizationToken: string, request: SignedRequest): Promise<Answer> {
    const ids = { apiId: api.attribute("ApiId"), accountId: template.accountId, requestId: randomUUID() };
    const outcome = await lambdas.deliver(AuthorizerUri, {
      authorizationToken,
      requestContext: { ...ids, ...operationIn(request) },
      requestHeaders: request.headers,
    });
    if (!outcome.ok) throw failure("The authorizer failed.");
    return answerIn(outcome.value, AuthorizerResultTtlInSeconds);
  }

  return async (request) => {
    const token = request.headers.authorization ?? "";
    if (token.length > MAX_TOKEN_LENGTH || !wellFormed.test(token)) return undefined;
    const cached = answers.get(token);
    if (cached && cached.keptUntil > Date.now()) return cached.resolverContext;

    const answer = await ask(token, request);
    answers.delete(token);
    answers.set(token, answer);
    const [oldest = ""] = answers.keys();
    if (answers.size > MAX_CACHED) answers.delete(oldest);
    return answer.resolverContext;
  };
}
