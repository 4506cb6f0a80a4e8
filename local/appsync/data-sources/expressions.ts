import { isDeepStrictEqual } from "node:util";
import type { JsonObject } from "../json.js";
import { toItem } from "./attribute-values.js";
import { badRequest, membersAt, objectAt } from "./request.js";

const PLACEHOLDERS = ["expressionNames", "expressionValues"];

const BLOCKS = {
  query: { parameter: "KeyConditionExpression", members: PLACEHOLDERS },
  filter: { parameter: "FilterExpression", members: PLACEHOLDERS },
  update: { parameter: "UpdateExpression", members: PLACEHOLDERS },
  condition: {
    parameter: "ConditionExpression",
    members: [...PLACEHOLDERS, "equalsIgnore", "consistentRead"],
  },
  projection: { parameter: "ProjectionExpression", members: ["expressionNames"] },
};

/** DynamoDB's parameters for all the expressions of a request, which share one set of placeholders. */
export function expressionParameters(request: JsonObject): JsonObject {
  const parameters: JsonObject = {};
  const used = new Set<string>();
  let names: JsonObject | undefined;
  let values: JsonObject | undefined;

  for (const [name, { parameter, members }] of Object.entries(BLOCKS)) {
    if (request[name] === undefined) continue;
    const path = `$[${name}]`;
    const { expression, expressionNames, expressionValues } = membersAt(path, request[name], [
      "expression",
      ...members,
    ]);
    if (typeof expression !== "string") badRequest(`Expected a string at ${path}[expression].`);
    parameters[parameter] = expression;
    for (const placeholder of expression.match(/[#:]\w+/g) ?? []) used.add(placeholder);
    if (expressionNames) names = merge(names, objectAt(`${path}[expressionNames]`, expressionNames));
    if (expressionValues) values = merge(values, toItem(`${path}[expressionValues]`, expressionValues));
  }

  const unused = Object.keys({ ...names, ...values }).filter((placeholder) => !used.has(placeholder));
  if (unused.length > 0) badRequest(`Placeholders unused in expressions: ${unused.join(", ")}.`);
  return { ...parameters, ExpressionAttributeNames: names, ExpressionAttributeValues: values };
}

function merge(earlier: JsonObject | undefined, later: JsonObject): JsonObject {
  for (const [placeholder, value] of Object.entries(earlier ?? {})) {
    if (placeholder in later && !isDeepStrictEqual(later[placeholder], value)) {
      badRequest(`The placeholder ${placeholder} has two meanings.`);
    }
  }
  return { ...earlier, ...later };
}
