// Writes model/api.ts from schema.graphql.

import { readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { codegen } from "@graphql-codegen/core";
import * as typescriptPlugin from "@graphql-codegen/typescript";
import { parse } from "graphql";
import { format, resolveConfig } from "prettier";

const TARGET = "model/api.ts";

const APPSYNC_BUILT_INS = `
  scalar AWSDateTime
  scalar AWSJSON
  directive @aws_iam on OBJECT | FIELD_DEFINITION
  directive @aws_cognito_user_pools(cognito_groups: [String]) on OBJECT | FIELD_DEFINITION
  directive @aws_subscribe(mutations: [String]) on FIELD_DEFINITION
`;

export async function generateTypes(): Promise<string> {
  const types = await codegen({
    filename: TARGET,
    schema: parse(APPSYNC_BUILT_INS + readFileSync("schema.graphql", "utf8")),
    documents: [],
    pluginMap: { typescript: typescriptPlugin },
    plugins: [{ typescript: {} }],
    config: {
      enumsAsTypes: true,
      skipTypename: true,
      immutableTypes: true,
      avoidOptionals: { field: true },
      scalars: { AWSDateTime: "string", AWSJSON: "unknown" },
    },
  });
  const header = "// Generated from schema.graphql by `npm run generate`. Do not edit.\n\n";
  return format(header + types, { ...(await resolveConfig(TARGET)), filepath: TARGET });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) writeFileSync(TARGET, await generateTypes());
