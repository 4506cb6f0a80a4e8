import { readFileSync } from "node:fs";

const APPSYNC_BUILT_INS = `
  scalar AWSDateTime
  scalar AWSJSON
  directive @aws_iam on OBJECT | FIELD_DEFINITION
  directive @aws_lambda on OBJECT | FIELD_DEFINITION
  directive @aws_cognito_user_pools(cognito_groups: [String]) on OBJECT | FIELD_DEFINITION
  directive @aws_subscribe(mutations: [String]) on FIELD_DEFINITION
`;

/** schema.graphql, with what AppSync declares for it. */
export function readSchema(): string {
  return APPSYNC_BUILT_INS + readFileSync("schema.graphql", "utf8");
}
