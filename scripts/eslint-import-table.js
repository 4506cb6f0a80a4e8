import { dirname, relative, resolve, sep } from "node:path";

/** The other folders that each top-level folder may import. One that is not listed may import any. */
const FOLDERS = {
  model: [],
  resolvers: ["model"],
  lambda: ["model", "client"],
  cdk: ["model"],
  client: ["model"],
  "web-chat": ["model", "client"],
  "web-console": ["model", "web-chat"],
  local: [],
  cli: ["model", "client", "local", "web-chat"],
  testing: ["model", "client", "local", "cli"],
};

/** The only packages that code bound for AppSync may import. */
const PACKAGES = { model: [], resolvers: ["@aws-appsync/utils"] };

const root = resolve(import.meta.dirname, "..");
const folderOf = (path) => relative(root, path).split(sep)[0];

/** An ESLint rule that keeps the layers apart. It sees type imports, re-exports and `import()` too. */
export const importTable = {
  meta: { type: "problem", schema: [], messages: { banned: "{{from}}/ may not import {{target}}." } },
  create(context) {
    const from = folderOf(context.filename);
    const check = ({ source }) => {
      const path = source?.value;
      if (typeof path !== "string") return;
      const isRelative = path.startsWith(".");
      const target = isRelative ? folderOf(resolve(dirname(context.filename), path)) : path;
      const allowed = (isRelative ? FOLDERS : PACKAGES)[from];
      if (allowed === undefined || target === from || allowed.includes(target)) return;
      context.report({ node: source, messageId: "banned", data: { from, target } });
    };
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      TSImportType: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
    };
  },
};
