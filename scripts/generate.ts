// Writes the files that follow from schema.graphql.

import { writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { format, resolveConfig } from "prettier";
import { agentFieldsOf } from "./generate/agent-fields.js";
import { operationsOf } from "./generate/operations.js";
import { pythonDocumentsOf } from "./generate/python-documents.js";
import { readSchema } from "./generate/schema.js";
import { typesOf } from "./generate/types.js";

const HEADER = "Generated from schema.graphql by `npm run generate`. Do not edit.\n\n";

const GENERATORS = {
  "model/api.ts": typesOf,
  "model/operations.ts": operationsOf,
  "cli/throwaway/agent-fields.ts": agentFieldsOf,
  "python/src/manga_memory/_documents.py": pythonDocumentsOf,
};

export function generate(): Promise<{ path: string; code: string }[]> {
  const schema = readSchema();
  return Promise.all(
    Object.entries(GENERATORS).map(async ([path, generator]) => {
      const code = await generator(schema);
      if (path.endsWith(".py")) return { path, code: `# ${HEADER}${code}` };
      const options = { ...(await resolveConfig(path)), filepath: path };
      return { path, code: await format(`// ${HEADER}${code}`, options) };
    }),
  );
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  for (const { path, code } of await generate()) writeFileSync(path, code);
}
