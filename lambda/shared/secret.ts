import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { setting } from "./settings.js";

const known = new Map<string, string>();

/** The value of the secret that a setting names. It is read once in the life of a Lambda instance. */
export async function secretIn(settingName: string): Promise<string> {
  const cached = known.get(settingName);
  if (cached) return cached;
  const { SecretString } = await new SecretsManagerClient().send(
    new GetSecretValueCommand({ SecretId: setting(settingName) }),
  );
  if (!SecretString) throw new Error(`The secret in ${settingName} is empty.`);
  known.set(settingName, SecretString);
  return SecretString;
}
