import { LocalStackError } from "../errors.js";
import type { Resource, Template } from "../types.js";
import type { TemplateSource } from "./assembly.js";
import { ACCOUNT_ID, REGION, identify, type Endpoints, type Identity } from "./identity.js";
import { resolve, type Scope } from "./intrinsics.js";

type Environment = Readonly<Record<string, string>>;
type Properties = Record<string, unknown>;

const PSEUDO_PARAMETERS: Readonly<Record<string, string | undefined>> = {
  "AWS::AccountId": ACCOUNT_ID,
  "AWS::NoValue": undefined,
  "AWS::Partition": "aws",
  "AWS::Region": REGION,
  "AWS::StackId": `arn:aws:cloudformation:${REGION}:${ACCOUNT_ID}:stack/local/00000000-0000-0000-0000-000000000000`,
  "AWS::StackName": "local",
  "AWS::URLSuffix": "amazonaws.com",
};

/**
 * Resolves a resource's properties only when they are read, so a resource that does not run locally
 * cannot fail the start.
 */
export function createTemplate(
  source: TemplateSource,
  endpoints: Endpoints,
  environment: Environment = {},
): Template {
  const scope: Scope = {
    ref(name) {
      if (name in PSEUDO_PARAMETERS) return PSEUDO_PARAMETERS[name];
      const parameter = source.Parameters?.[name];
      return parameter ? (parameter.Default ?? name) : identityOf(name).Ref;
    },
    attribute: (logicalId, name) =>
      identityOf(logicalId)[name] ?? `${logicalId}.${name}.invalid`.toLowerCase(),
    condition: (name) => resolve(source.Conditions?.[name], scope) === true,
    mapping: (name, key, field) => source.Mappings?.[name]?.[key]?.[field],
  };

  function identityOf(logicalId: string): Identity {
    const declared = source.Resources[logicalId];
    if (!declared)
      throw new LocalStackError(`The template refers to ${logicalId}, which it does not declare.`);
    const property = (name: string): string | undefined =>
      (resolve(declared.Properties?.[name], scope) as string | boolean | undefined)?.toString();
    return identify(declared.Type, logicalId, property, endpoints);
  }

  function resourceOf(logicalId: string, type: string, declared: Properties = {}): Resource<unknown> {
    let properties: Properties | undefined;
    return {
      logicalId,
      ref: identityOf(logicalId).Ref,
      attribute: (name) => scope.attribute(logicalId, name),
      get properties(): Properties {
        return (properties ??= withEnvironment(type, resolve(declared, scope) as Properties, environment));
      },
    };
  }

  const exists = ({ Condition }: { Condition?: string }): boolean => !Condition || scope.condition(Condition);
  const byType = new Map<string, Resource<unknown>[]>();
  return {
    region: REGION,
    accountId: ACCOUNT_ID,
    outputs: Object.fromEntries(
      Object.entries(source.Outputs ?? {})
        .filter(([, output]) => exists(output))
        .map(([name, { Value }]) => [name, String(resolve(Value, scope))]),
    ),
    resources<Shape>(type: string): Resource<Shape>[] {
      const found =
        byType.get(type) ??
        Object.entries(source.Resources)
          .filter(([, declared]) => declared.Type === type && exists(declared))
          .map(([logicalId, declared]) => resourceOf(logicalId, type, declared.Properties));
      byType.set(type, found);
      return [...found] as Resource<Shape>[];
    },
  };
}

function withEnvironment(type: string, properties: Properties, environment: Environment): Properties {
  if (type === "AWS::AppSync::GraphQLApi") {
    const own = properties.EnvironmentVariables as Environment | undefined;
    return { ...properties, EnvironmentVariables: { ...own, ...environment } };
  }
  if (type === "AWS::Lambda::Function") {
    const own = properties.Environment as { Variables?: Environment } | undefined;
    return { ...properties, Environment: { Variables: { ...own?.Variables, ...environment } } };
  }
  return properties;
}
