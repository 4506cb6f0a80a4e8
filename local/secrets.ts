import { randomInt } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { failure, type JsonService } from "./aws-json.js";
import { writePrivateJson, type DataFolder } from "./data-folder.js";
import type { Resource, Template } from "./types.js";

interface Secret {
  readonly Name?: string;
  readonly SecretString?: string;
  readonly GenerateSecretString?: {
    readonly PasswordLength?: number;
    readonly ExcludeCharacters?: string;
    readonly SecretStringTemplate?: string;
    readonly GenerateStringKey?: string;
  };
}

const ALPHABET = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789";

/** Secrets Manager's `GetSecretValue`. A generated value is kept in the data folder. */
export function createSecrets(template: Template, folder: DataFolder): JsonService {
  const nameOf = (secret: Resource<Secret>): string => secret.properties.Name ?? secret.logicalId;
  const find = ({ SecretId }: { SecretId?: string }): Resource<Secret> | undefined =>
    template
      .resources<Secret>("AWS::SecretsManager::Secret")
      .find((secret) => secret.ref === SecretId || nameOf(secret) === SecretId);

  function valueOf({ logicalId, properties }: Resource<Secret>): string {
    if (properties.SecretString !== undefined) return properties.SecretString;
    const file = join(folder.subfolder("secrets"), `${logicalId}.json`);
    if (!existsSync(file)) writePrivateJson(file, generate(properties.GenerateSecretString));
    return JSON.parse(readFileSync(file, "utf8")) as string;
  }

  return {
    permissionsFor: (action, request) => [
      { action: `secretsmanager:${action}`, resource: find(request)?.ref ?? "*" },
    ],
    send(action, request) {
      if (action !== "GetSecretValue") {
        return Promise.resolve(failure("UnknownOperationException", "Only GetSecretValue runs locally."));
      }
      const secret = find(request);
      return Promise.resolve(
        secret
          ? { status: 200, body: { ARN: secret.ref, Name: nameOf(secret), SecretString: valueOf(secret) } }
          : failure("ResourceNotFoundException", "Secrets Manager can't find the specified secret."),
      );
    },
  };
}

function generate(recipe: Secret["GenerateSecretString"] = {}): string {
  const {
    PasswordLength = 32,
    ExcludeCharacters = "",
    SecretStringTemplate = "{}",
    GenerateStringKey,
  } = recipe;
  const allowed = ALPHABET.split("").filter((character) => !ExcludeCharacters.includes(character));
  const password = Array.from({ length: PasswordLength }, () => allowed[randomInt(allowed.length)]).join("");
  if (GenerateStringKey === undefined) return password;
  return JSON.stringify({ ...(JSON.parse(SecretStringTemplate) as object), [GenerateStringKey]: password });
}
