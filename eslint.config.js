import appsync from "@aws-appsync/eslint-plugin";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import reactHooks from "eslint-plugin-react-hooks";
import typescript from "typescript-eslint";
import { importTable } from "./scripts/eslint-import-table.js";

export default defineConfig(
  globalIgnores(["**/dist/", "cdk.out/", ".manga-memory/", "python/.venv/"]),
  js.configs.recommended,
  typescript.configs.strict,
  {
    plugins: { project: { rules: { "import-table": importTable } } },
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      "project/import-table": "error",
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
    },
  },
  {
    files: ["**/*.js", "**/*.mjs"],
    languageOptions: { globals: { console: "readonly", process: "readonly", URL: "readonly" } },
  },
  { files: ["test/**"], rules: { "@typescript-eslint/no-non-null-assertion": "off" } },
  {
    name: "source",
    files: ["**/*.ts", "**/*.tsx"],
    ignores: ["test/**", "**/*.config.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unused-vars": ["error", { ignoreRestSiblings: true }],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  { files: ["web-{chat,console}/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    name: "APPSYNC_JS",
    files: ["resolvers/**/*.ts", "model/**/*.ts"],
    ignores: ["resolvers/pipelines.ts", "resolvers/wiring.ts"],
    plugins: { "@aws-appsync": appsync },
    rules: {
      ...appsync.configs.recommended.rules,
      // Numbers go through digits(), which says why.
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: false }],
    },
  },
);
