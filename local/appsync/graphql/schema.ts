import {
  assertValidSchema,
  buildSchema,
  type DirectiveNode,
  getDirectiveValues,
  getNullableType,
  type GraphQLSchema,
  isEnumType,
  isNonNullType,
} from "graphql";
import type { JsonObject } from "../json.js";
import { AWS_SCALARS } from "./scalars.js";

const PRELUDE = `
  directive @aws_iam on OBJECT | FIELD_DEFINITION
  directive @aws_lambda on OBJECT | FIELD_DEFINITION
  directive @aws_cognito_user_pools(cognito_groups: [String]) on OBJECT | FIELD_DEFINITION
  directive @aws_subscribe(mutations: [String]) on FIELD_DEFINITION
  ${AWS_SCALARS.map(({ name }) => `scalar ${name}`).join("\n")}
`;

export function buildAppSyncSchema(definition: string): GraphQLSchema {
  const schema = buildSchema(`${definition}\n${PRELUDE}`);
  for (const { name, serialize, parseValue, parseLiteral } of AWS_SCALARS) {
    Object.assign(schema.getType(name) ?? {}, { serialize, parseValue, parseLiteral });
  }
  assertValidSchema(schema);
  refuseDescribedEnumValues(schema);
  return schema;
}

/** AppSync's schema parser is known to fail on a description of an enum value. */
function refuseDescribedEnumValues(schema: GraphQLSchema): void {
  for (const type of Object.values(schema.getTypeMap()).filter(isEnumType)) {
    const described = type.astNode?.values?.find(({ description }) => description);
    if (described) throw new Error(`${type.name}.${described.name.value} must have no description.`);
  }
}

/** The arguments of the directive, if one of the nodes carries it. */
export function directiveOn(
  schema: GraphQLSchema,
  name: string,
  nodes: readonly ({ readonly directives?: readonly DirectiveNode[] } | null | undefined)[],
): JsonObject | undefined {
  const directive = schema.getDirective(name);
  const directives = nodes.flatMap((node) => node?.directives ?? []);
  return directive ? getDirectiveValues(directive, { directives }) : undefined;
}

/** The mutations that each subscription field hears. Throws on a pairing that AWS would refuse. */
export function subscribedMutations(schema: GraphQLSchema): Map<string, string[]> {
  const mutations = schema.getMutationType()?.getFields() ?? {};
  const fields = Object.values(schema.getSubscriptionType()?.getFields() ?? {});
  return new Map(
    fields.map(({ name, type, astNode }) => {
      if (isNonNullType(type)) throw new Error(`Subscription.${name} must be nullable.`);
      const heard = (directiveOn(schema, "aws_subscribe", [astNode])?.mutations ?? []) as string[];
      for (const mutation of heard) {
        if (String(getNullableType(mutations[mutation]?.type)) !== String(type)) {
          throw new Error(`Subscription.${name} needs a mutation ${mutation} that returns ${String(type)}.`);
        }
      }
      return [name, heard];
    }),
  );
}
