import { type DocumentNode, getOperationAST, type OperationDefinitionNode } from "graphql";
import { malformed } from "../errors.js";
import { isObject, type JsonObject, MAX_JSON_DEPTH, parseJson } from "../json.js";

export interface Operation {
  readonly document: DocumentNode;
  readonly definition: OperationDefinitionNode;
  readonly variables: JsonObject;
}

/** Reads `{query, variables, operationName}`, from an HTTP body or a `start` message. */
export function readOperation(text: string, loadDocument: (query: string) => DocumentNode): Operation {
  const body = parseJson(text);
  if (body === undefined)
    throw malformed(`The request must be valid JSON, nested ${MAX_JSON_DEPTH} deep at most.`);
  if (!isObject(body)) throw malformed("The request must be one JSON object. Batches are not supported.");
  const { query, operationName = null } = body;
  const variables = body.variables ?? {};
  if (typeof query !== "string") throw malformed("The request needs a string named query.");
  if (!isObject(variables)) throw malformed("variables must be an object.");
  if (operationName !== null && typeof operationName !== "string")
    throw malformed("operationName must be a string.");

  const document = loadDocument(query);
  const definition = getOperationAST(document, operationName === "" ? null : operationName);
  if (!definition) throw malformed("operationName must name one of the query's operations.");
  return { document, definition, variables };
}
