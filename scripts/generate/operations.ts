// An operation for each root field. It passes every argument and selects every field, because
// subscribers get only what a mutation's caller selected.

import {
  buildSchema,
  getNamedType,
  type GraphQLField,
  type GraphQLObjectType,
  type GraphQLSchema,
  type GraphQLType,
  isInputObjectType,
  isObjectType,
  OperationTypeNode,
} from "graphql";

type Field = GraphQLField<unknown, unknown>;

interface RootField {
  readonly kind: OperationTypeNode;
  readonly field: Field;
}

function capitalized(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1);
}

/** The object types in a result, each after those inside it. */
function typesIn(type: GraphQLType): GraphQLObjectType[] {
  const named = getNamedType(type);
  if (!isObjectType(named)) return [];
  return [...new Set([...Object.values(named.getFields()).flatMap((field) => typesIn(field.type)), named])];
}

function selectionOf(type: GraphQLObjectType): string {
  const fields = Object.values(type.getFields()).map((field) => {
    const inner = getNamedType(field.type);
    return isObjectType(inner) ? `${field.name} \${${inner.name}}` : field.name;
  });
  return `const ${type.name} = \`{ ${fields.join(" ")} }\`;`;
}

function operationOf({ kind, field }: RootField): string {
  const args = Object.fromEntries(field.args.map(({ name, type }) => [name, type.toString()]));
  const types = typesIn(field.type).map(({ name }) => name);
  return `${field.name}: { kind: "${kind}", args: ${JSON.stringify(args)}, selection: ${types.at(-1) ?? '""'},
    types: ${JSON.stringify(types.reverse())} },`;
}

/** Every root field is nullable, for the sake of errors. One that can succeed with null says "Null if". */
function signatureOf({ kind, field }: RootField): string {
  const root = `Api.${capitalized(kind)}`;
  const args = field.args.length > 0 ? `${root}${capitalized(field.name)}Args` : "Record<string, never>";
  const value = `${root}["${field.name}"]`;
  const result = field.description?.includes("Null if") ? value : `NonNullable<${value}>`;
  return `${field.name}: { args: ${args}; result: ${result} };`;
}

function isForIam({ field }: RootField): boolean {
  return field.astNode?.directives?.some(({ name }) => name.value === "aws_iam") ?? false;
}

export function jsonFieldsOf(schema: GraphQLSchema): string[] {
  const members = Object.values(schema.getTypeMap()).flatMap(
    (type): { name: string; type: GraphQLType }[] => {
      if (isInputObjectType(type)) return Object.values(type.getFields());
      return isObjectType(type)
        ? Object.values(type.getFields()).flatMap((field) => [field, ...field.args])
        : [];
    },
  );
  const json = members.filter(({ type }) => getNamedType(type).name === "AWSJSON");
  return [...new Set(json.map(({ name }) => name))];
}

export function operationsOf(source: string): string {
  const schema = buildSchema(source);
  const roots = Object.values(OperationTypeNode).flatMap((kind) =>
    Object.values(schema.getRootType(kind)?.getFields() ?? {}).map((field) => ({ kind, field })),
  );
  const types = new Set(roots.flatMap(({ field }) => typesIn(field.type)));
  const iamFields = roots.filter(isForIam).map(({ field }) => `"${field.name}"`);
  return `import type * as Api from "./api.js";

    ${[...types].map(selectionOf).join("\n")}

    /** \`args\` has each argument's GraphQL type. \`types\` are the object types in the result, its own first. */
    export const OPERATIONS = { ${roots.map(operationOf).join("\n")} } as const;

    export interface Signatures { ${roots.map(signatureOf).join("\n")} }

    /** The root fields that are open to IAM callers. */
    export type IamField = ${iamFields.join(" | ")};

    /** The fields and arguments of type AWSJSON, which travel as JSON text. */
    export const JSON_FIELDS: readonly string[] = ${JSON.stringify(jsonFieldsOf(schema))};`;
}
