import type { GraphQLObjectType, GraphQLSchema } from "graphql";
import type { Iam, Resource } from "../types.js";
import { type Caller, COGNITO, IAM, LAMBDA } from "./authentication.js";
import { directiveOn } from "./graphql/schema.js";
import type { ApiProperties } from "./resources.js";

export type Authorize = (caller: Caller, type: GraphQLObjectType, fieldName: string) => boolean;

/** The modes that a type or field admits. A user needs one of `groups`, if there are any. */
interface Rule {
  readonly iam: boolean;
  readonly cognito: boolean;
  readonly lambda: boolean;
  readonly groups?: readonly unknown[] | undefined;
}

/** A field's rules, and a cache of whether each IAM role may call it. */
interface Access {
  readonly rules: readonly Rule[];
  readonly grants: Map<string, boolean>;
}

export function createAuthorizer(schema: GraphQLSchema, api: Resource<ApiProperties>, iam: Iam): Authorize {
  const apiArn = api.attribute("Arn");
  const defaultMode = api.properties.AuthenticationType;
  const defaultRule: Rule = {
    iam: defaultMode === IAM,
    cognito: defaultMode === COGNITO,
    lambda: defaultMode === LAMBDA,
  };
  const known = new Map<GraphQLObjectType, Map<string, Access>>();

  function ruleOn(nodes: Parameters<typeof directiveOn>[2]): Rule[] {
    const forIam = directiveOn(schema, "aws_iam", nodes);
    const forUsers = directiveOn(schema, "aws_cognito_user_pools", nodes);
    const lambda = !!directiveOn(schema, "aws_lambda", nodes);
    if (!forIam && !forUsers && !lambda) return [];
    const groups = forUsers?.cognito_groups;
    return [
      { iam: !!forIam, cognito: !!forUsers, lambda, groups: Array.isArray(groups) ? groups : undefined },
    ];
  }

  /** A field's directives narrow its type's, so the caller must pass both. */
  function rulesOf(type: GraphQLObjectType, fieldName: string): Rule[] {
    const rules = [
      ...ruleOn([type.astNode, ...type.extensionASTNodes]),
      ...ruleOn([type.getFields()[fieldName]?.astNode]),
    ];
    return rules.length > 0 ? rules : [defaultRule];
  }

  return (caller, type, fieldName) => {
    const fields = remember(known, type, () => new Map<string, Access>());
    const { rules, grants } = remember(fields, fieldName, () => ({
      rules: rulesOf(type, fieldName),
      grants: new Map<string, boolean>(),
    }));
    if (caller.mode === LAMBDA) return rules.every((rule) => rule.lambda);
    if (caller.mode === COGNITO) {
      return rules.every(
        ({ cognito, groups }) => cognito && (groups?.some((group) => caller.groups.includes(group)) ?? true),
      );
    }
    return (
      rules.every((rule) => rule.iam) &&
      remember(grants, caller.roleArn, () =>
        iam.allows(caller.roleArn, "appsync:GraphQL", `${apiArn}/types/${type.name}/fields/${fieldName}`),
      )
    );
  };
}

function remember<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value): Value {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = compute()));
  return value;
}
