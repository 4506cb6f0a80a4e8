import { readClaim } from "./auth/signature.js";
import { failure, sendAs, type JsonService } from "./aws-json.js";
import { awsEndpoint } from "./http/aws-endpoint.js";
import type { Handlers } from "./http/listener.js";
import type { Iam } from "./types.js";

/** The AWS that a Lambda sees: every call is authenticated, then checked against the template. */
export function gateway(iam: Iam, services: ReadonlyMap<string, JsonService>): Handlers {
  return awsEndpoint(async ({ action, input, signed }) => {
    const name = readClaim(signed.headers.authorization)?.service ?? "";
    const roleArn = await iam.authenticate(signed, name);
    if (!roleArn) return failure("UnrecognizedClientException", "The request's signature does not hold.");
    const service = services.get(name);
    if (!service) return failure("UnknownOperationException", `The local stack does not run ${name}.`);
    return sendAs(iam, roleArn, service, action, input);
  });
}

/**
 * An endpoint that accepts any credentials. The SDK sends SQS calls to the queue's URL, bypassing
 * the gateway, so calls signed by one of `checkedRoles` are checked against the template's policies
 * here too.
 */
export function openEndpoint(
  iam: Iam,
  name: string,
  service: JsonService,
  checkedRoles: ReadonlySet<string>,
): Handlers {
  return awsEndpoint(async ({ action, input, signed }) => {
    const roleArn = await iam.authenticate(signed, name);
    return roleArn && checkedRoles.has(roleArn)
      ? sendAs(iam, roleArn, service, action, input)
      : service.send(action, input);
  });
}
