import { readFileSync } from "node:fs";
import { buildSchema, getNamedType, type GraphQLField, type GraphQLOutputType, isObjectType } from "graphql";
import { projectPath } from "./paths.js";

const AWS_SCALARS = "scalar AWSJSON scalar AWSDateTime";

// AppSync's directives are not declared in the file, so validation is left to the stack.
export const schema = buildSchema(`${AWS_SCALARS} ${readFileSync(projectPath("schema.graphql"), "utf8")}`, {
  assumeValidSDL: true,
});

export interface Operation {
  readonly kind: "query" | "mutation" | "subscription";
  /** Passes every argument and selects every field. */
  readonly document: string;
  /** Wraps the arguments in `input`, if that is all the field takes. */
  variables(args?: object): object;
}

/** One operation for each root field of the schema, by field name. */
export const operations: Record<string, Operation> = Object.fromEntries(
  (["query", "mutation", "subscription"] as const).flatMap((kind) =>
    Object.values(schema.getRootType(kind)?.getFields() ?? {}).map((field) => [
      field.name,
      operationFor(kind, field),
    ]),
  ),
);

function operationFor(kind: Operation["kind"], { name, args, type }: GraphQLField<unknown, unknown>) {
  const list = (items: string[]) => (items.length > 0 ? `(${items.join(", ")})` : "");
  const declared = list(args.map((arg) => `$${arg.name}: ${arg.type.toString()}`));
  const passed = list(args.map((arg) => `${arg.name}: $${arg.name}`));
  const takesInput = args.length === 1 && args[0].name === "input";
  return {
    kind,
    document: `${kind} ${declared} { ${name}${passed}${selectionOf(type)} }`,
    variables: (given = {}) => (takesInput ? { input: given } : given),
  };
}

function selectionOf(type: GraphQLOutputType): string {
  const named = getNamedType(type);
  if (!isObjectType(named)) return "";
  const fields = Object.values(named.getFields()).map((field) => field.name + selectionOf(field.type));
  return ` { ${fields.join(" ")} }`;
}
