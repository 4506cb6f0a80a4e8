// The requests of the Python package. Each selects every field, as those of the TypeScript client do.

import { buildSchema, getNamedType, type GraphQLSchema, type GraphQLType, isObjectType } from "graphql";
import { jsonFieldsOf } from "./operations.js";

const FIELDS = {
  query: ["session", "turn", "searchTurns", "updates", "customerToken"],
  mutation: [
    "beginExchange",
    "saveReply",
    "startSession",
    "updateSession",
    "requestHandoff",
    "releaseHandoff",
    "rateHandoff",
    "annotateTurn",
    "rewindSession",
  ],
};

function selectionOf(type: GraphQLType): string {
  const named = getNamedType(type);
  if (!isObjectType(named)) return "";
  const fields = Object.values(named.getFields()).map((field) => field.name + selectionOf(field.type));
  return ` { ${fields.join(" ")} }`;
}

function documentOf(schema: GraphQLSchema, kind: string, name: string): string {
  const field = (kind === "query" ? schema.getQueryType() : schema.getMutationType())?.getFields()[name];
  if (!field) throw new Error(`The Python package calls the ${kind} ${name}, which the schema lacks.`);
  const declared = field.args.map((arg) => `$${arg.name}: ${arg.type.toString()}`).join(", ");
  const passed = field.args.map((arg) => `${arg.name}: $${arg.name}`).join(", ");
  return `${kind} ${name}(${declared}) { ${name}(${passed})${selectionOf(field.type)} }`;
}

export function pythonDocumentsOf(source: string): string {
  const schema = buildSchema(source);
  const rows = Object.entries(FIELDS).flatMap(([kind, names]) =>
    names.map((name) => `    "${name}": "${documentOf(schema, kind, name)}",\n`),
  );
  const jsonFields = jsonFieldsOf(schema).map((name) => `    "${name}",\n`);
  return `# ruff: noqa: E501\n\nDOCUMENTS = {\n${rows.join("")}}\n\nJSON_FIELDS = {\n${jsonFields.join("")}}\n`;
}
