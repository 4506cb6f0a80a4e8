/** graphql-js quotes the value that it refuses. These messages name the place and the cause instead. */
import {
  type ASTVisitor,
  coerceInputValue,
  getNamedType,
  GraphQLError,
  type GraphQLNamedType,
  type GraphQLSchema,
  isInputObjectType,
  isInputType,
  isNonNullType,
  type OperationDefinitionNode,
  typeFromAST,
  type ValidationContext,
  ValuesOfCorrectTypeRule,
} from "graphql";
import { type ErrorEntry, errorEntry } from "../errors.js";
import { type JsonObject, own } from "../json.js";
import { expectation } from "./scalars.js";

export const MAX_ERRORS = 20;

/** These name a missing or unknown field, or a null, and hold no value. */
const VALUE_FREE = /^(?:Field "[\w.]{1,100}" (?:of required type|is not defined)|Expected non-nullable)/;

export function describeSyntaxError({ message, locations = [] }: GraphQLError): ErrorEntry {
  const [cause = "Invalid query"] =
    /(?<=^Syntax Error: )(?:Expected (?:"\W{1,3}"|\w+)|[A-Za-z ,<>]+)/.exec(message) ?? [];
  return errorEntry(`Syntax error: ${cause.trim()}.`, {
    errorType: "MalformedHttpRequestException",
    locations,
  });
}

export function QuietValuesRule(context: ValidationContext): ASTVisitor {
  function reportError(error: GraphQLError): void {
    const argument = context.getArgument();
    const parent = getNamedType(context.getParentInputType());
    const type = getNamedType(context.getInputType());
    const place = argument ? `Argument '${argument.name}'` : "A variable's default";
    const within = isInputObjectType(parent) ? ` in a field of ${parent.name}` : "";
    const message = `${place} has an invalid value${within}. ${causeOf(error, type)}`;
    context.reportError(new GraphQLError(message, { nodes: error.nodes ?? null }));
  }
  return ValuesOfCorrectTypeRule(Object.assign(Object.create(context) as ValidationContext, { reportError }));
}

export function describeVariableErrors(
  schema: GraphQLSchema,
  operation: OperationDefinitionNode,
  variables: JsonObject,
): ErrorEntry[] {
  const messages: string[] = [];
  for (const definition of operation.variableDefinitions ?? []) {
    const name = definition.variable.name.value;
    const type = typeFromAST(schema, definition.type);
    const value = own(variables, name);
    if (!isInputType(type)) continue;
    if (value === undefined) {
      if (isNonNullType(type) && !definition.defaultValue)
        messages.push(`Variable '${name}' of type ${String(type)} is required.`);
      continue;
    }
    try {
      coerceInputValue(value, type, (path, _value, error) => {
        const cause = causeOf(error, path.reduce(fieldType, getNamedType(type)));
        // Throwing is the only way to stop the walk, which a long list would make slow.
        if (
          messages.push(`Variable '${[name, ...path].join(".")}' has an invalid value. ${cause}`) >=
          MAX_ERRORS
        )
          throw error;
      });
    } catch {
      break;
    }
  }
  return messages.map((message) => errorEntry(message));
}

function fieldType(type: GraphQLNamedType | undefined, key: string | number): GraphQLNamedType | undefined {
  return typeof key === "string" && isInputObjectType(type)
    ? getNamedType(type.getFields()[key]?.type)
    : type;
}

function causeOf(error: GraphQLError, type: GraphQLNamedType | undefined): string {
  if (VALUE_FREE.test(error.message)) return error.message;
  return type ? `Expected ${expectation(type)}.` : "Expected another type.";
}
