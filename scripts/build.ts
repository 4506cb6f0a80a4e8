// Builds dist/. A step is skipped while its inputs are unchanged, and loads its tools only to run.

import { runSteps } from "./build/steps.js";

await runSteps([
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
    inputs: ["cli", "client", "cdk", "local", "model"],
    load: () => import("./build/library.js"),
  },
  ...["dist/console", "dist/console-local"].map((output) => ({
    output,
    inputs: ["web-console", "model"],
    load: () => import("./build/console.js"),
  })),
  {
    output: "dist/assembly",
    inputs: ["cdk", "cdk.json", "model", "dist/resolvers", "dist/lambda", "dist/console"],
    load: () => import("./build/assembly.js"),
  },
]);
