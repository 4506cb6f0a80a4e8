// A Cognito pre token generation trigger, which turns an identity provider's groups into the memory's.

import type { PreTokenGenerationTriggerEvent } from "aws-lambda";

const PROVIDER = "Okta";
/** From the provider's group to one of the construct's `groups`. */
const GROUPS = new Map([
  ["Support", "prod-agents"],
  ["Support leads", "prod-supervisors"],
]);

/** Cognito stores several values as `[a,b]`, each URL-encoded, and a single one as it is. */
function valuesIn(attribute: string): string[] {
  const list = /^\[(.*)\]$/s.exec(attribute)?.[1];
  return (
    list?.split(",").map((value) => decodeURIComponent(value.trim().replaceAll("+", " "))) ?? [attribute]
  );
}

export function handler(event: PreTokenGenerationTriggerEvent): Promise<PreTokenGenerationTriggerEvent> {
  const { userAttributes: attributes, groupConfiguration } = event.request;
  const identities = JSON.parse(attributes.identities ?? "[]") as { providerName: string }[];
  // One of the pool's own users may be able to write the attribute, so only the provider's users are believed.
  const isFederated =
    attributes["cognito:user_status"] === "EXTERNAL_PROVIDER" &&
    identities.some(({ providerName }) => providerName === PROVIDER);
  if (!isFederated) return Promise.resolve(event);

  const mapped = valuesIn(attributes["custom:groups"] ?? "").flatMap((group) => GROUPS.get(group) ?? []);
  const groupsToOverride = [...(groupConfiguration.groupsToOverride ?? []), ...mapped];
  const groupOverrideDetails = { ...groupConfiguration, groupsToOverride };
  return Promise.resolve({ ...event, response: { claimsOverrideDetails: { groupOverrideDetails } } });
}
