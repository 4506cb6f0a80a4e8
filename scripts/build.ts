// Builds dist/. A step is skipped while its inputs are unchanged, and loads its tools only to run.

import { type BuildStep, runSteps } from "./build/steps.js";

const toRun: BuildStep[] = [
  {
    output: "dist/resolvers",
    inputs: ["resolvers", "model", "schema.graphql"],
    load: () => import("./build/resolvers.js"),
  },
  {
    output: "dist/lambda",
    inputs: ["lambda", "client", "model"],
    load: () => import("./build/lambdas.js"),
  },
  {
    output: "dist/cli",
    inputs: ["cli", "client", "local", "model", "testing", "web-chat/server", "web-chat/protocol.ts"],
    load: () => import("./build/cli.js"),
  },
  ...["dist/console", "dist/console-local"].map((output) => ({
    output,
    inputs: ["web-console", "web-chat/markdown", "model"],
    load: () => import("./build/console.js"),
  })),
  {
    output: "dist/widget",
    inputs: ["web-chat", "model"],
    load: () => import("./build/widget.js"),
  },
  {
    output: "dist/assembly",
    inputs: ["cdk", "cdk.json", "model", "dist/resolvers", "dist/lambda", "dist/console"],
    load: () => import("./build/assembly.js"),
  },
];

/** The entry points, which `npm start` does not need. */
const toImport: BuildStep[] = [
  ...["dist/esm", "dist/cjs"].map((output) => ({
    output,
    inputs: ["client", "cdk", "model", "testing", "web-chat", "cli/package.ts"],
    load: () => import("./build/library.js"),
  })),
  {
    output: "dist/types",
    inputs: [
      "client",
      "cdk",
      "model",
      "testing",
      "web-chat",
      "cli/local-stack.ts",
      "local/types.ts",
      "tsconfig.json",
    ],
    load: () => import("./build/types.js"),
  },
];

await runSteps(process.argv.includes("--package") ? [...toRun, ...toImport] : toRun);
