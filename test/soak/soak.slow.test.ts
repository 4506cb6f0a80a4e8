import { expect, test } from "vitest";
import { temporaryFolder } from "../support/index.js";
import { needs } from "../support/needs.js";
import { report } from "./report.js";
import { soak } from "./run.js";
import { SHORT_RUN } from "./settings.js";

test("a short soak meets every fault, and finds nothing", { timeout: 600_000 }, async () => {
  needs("redis-server");
  const result = await soak(SHORT_RUN, await temporaryFolder());
  expect(result.findings, report(result)).toEqual([]);
});
