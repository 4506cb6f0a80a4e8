import { createHmac } from "node:crypto";
import { GetSecretValueCommand, SecretsManagerClient } from "@aws-sdk/client-secrets-manager";
import { HASH_WIDTH, type Subject } from "../../model/erasure.js";
import { setting } from "../shared/settings.js";

let key: string | undefined;

async function readKey(): Promise<string> {
  const { SecretString } = await new SecretsManagerClient().send(
    new GetSecretValueCommand({ SecretId: setting("HASH_KEY_SECRET") }),
  );
  if (!SecretString) throw new Error("The hash key's secret is empty.");
  return SecretString;
}

/** Keyed, because a plain hash of an email address or a customer number is undone by guessing. */
export async function keyedHash(...parts: string[]): Promise<string> {
  key ??= await readKey();
  return createHmac("sha256", key).update(JSON.stringify(parts)).digest("hex").slice(0, HASH_WIDTH);
}

export function hashOf(subject: Subject): Promise<string> {
  return keyedHash(subject.kind, subject.id);
}
