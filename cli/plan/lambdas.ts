// What a call of one of the stack's Lambdas costs, at the size that the construct gives it.

import { join } from "node:path";
import { readAssembly } from "../../local/template/assembly.js";
import { packageRoot } from "../package.js";
import { LAMBDA_SECONDS, PRICES } from "./prices.js";

/** A function's id in the construct. */
export type PlannedFunction = "Summaries" | "Gzip" | "Stream" | "Handoffs" | "Tokens" | "Exchange";

/** The function's size is read from the built template. */
export function lambdaCallPrice(name: PlannedFunction): number {
  const { Resources } = readAssembly(join(packageRoot, "dist/assembly")).source;
  const [, lambda] =
    Object.entries(Resources).find(
      ([id, { Type }]) => Type === "AWS::Lambda::Function" && id.includes(`Functions${name}`),
    ) ?? [];
  const megabytes = lambda?.Properties?.MemorySize;
  if (typeof megabytes !== "number")
    throw new Error(`The template has no function ${name}. Run "npm run build".`);
  return PRICES.lambdaRequest + LAMBDA_SECONDS * (megabytes / 1024) * PRICES.lambdaGbSecond;
}
