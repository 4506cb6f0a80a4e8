import { execute, type GraphQLError, type GraphQLResolveInfo, type GraphQLSchema, Kind } from "graphql";
import { type ErrorEntry, errorEntry, FieldError, Refusal } from "../errors.js";
import type { JsonObject } from "../json.js";
import { describeVariableErrors } from "./input-errors.js";
import type { Operation } from "./operation.js";

export interface Result {
  readonly data: JsonObject | null;
  readonly errors?: readonly ErrorEntry[];
}

export type ResolveField = (source: unknown, args: JsonObject, info: GraphQLResolveInfo) => unknown;

/** Executes with AppSync's error shapes. `appended` may grow while the fields resolve. */
export async function executeOperation(
  schema: GraphQLSchema,
  { document, definition, variables }: Operation,
  resolve: ResolveField,
  appended: readonly GraphQLError[] = [],
): Promise<Result> {
  if (!schema.getRootType(definition.operation)) {
    throw new Refusal(200, [errorEntry(`Validation error: The schema has no ${definition.operation}s.`)]);
  }
  const { data, errors = [] } = await execute({
    schema,
    document,
    operationName: definition.name?.value,
    variableValues: variables,
    fieldResolver: (source: unknown, args: JsonObject, _context, info) => resolve(source, args, info),
  });
  if (data === undefined) throw new Refusal(200, describeVariableErrors(schema, definition, variables));
  const entries = [...appended, ...errors].map(toEntry);
  return entries.length > 0 ? { data, errors: entries } : { data };
}

function toEntry({ message, originalError, path, locations = [] }: GraphQLError): ErrorEntry {
  const place = { path: path ?? null, locations };
  if (originalError instanceof FieldError) {
    const { errorType, data, errorInfo } = originalError;
    return errorEntry(message, { ...place, errorType, data, errorInfo });
  }
  // Any other message of graphql-js may quote the value.
  const isAboutNull = /^(?:Cannot return null for non-nullable|Argument "\w+" of non-null type)/.test(
    message,
  );
  return errorEntry(
    isAboutNull
      ? message
      : `Can't serialize value (/${path?.join("/") ?? ""}): it does not fit the field's type.`,
    place,
  );
}

/** The arguments that the caller gave. AppSync does not pass on the schema's defaults. */
export function givenArguments(
  args: JsonObject,
  { fieldNodes, variableValues }: GraphQLResolveInfo,
): JsonObject {
  const given = (fieldNodes[0]?.arguments ?? []).filter(
    ({ value }) => value.kind !== Kind.VARIABLE || Object.hasOwn(variableValues, value.name.value),
  );
  return Object.fromEntries(given.map(({ name }) => [name.value, args[name.value]]));
}
