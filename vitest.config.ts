import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";

const LONGEST = /(\.release|(install|compliance|soak|outage|team)\.slow)\.test\.ts$/;

/** With no earlier run to go by, Vitest starts small files last, and some small files take minutes. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number => (LONGEST.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => rank(a) - rank(b));
  }
}

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // One more than the cores, because a test often waits for a queue or a timer.
    maxWorkers: Math.min(availableParallelism() + 1, 8),
    // Loading and warming up the local stack takes longer than most files' tests, so a worker does it once.
    isolate: false,
    sequence: { sequencer: LongestFirst },
    setupFiles: ["test/support/each-file.ts"],
    globalSetup: ["scripts/programs.ts"],
    // Generous, because no test measures time: these only stop a hang.
    testTimeout: 300_000,
    hookTimeout: 120_000,
    expect: { requireAssertions: true, poll: { timeout: 60_000, interval: 100 } },
    env: {
      AWS_EC2_METADATA_DISABLED: "true",
      // The CDK's own check of each template takes ten times as long as making it. One slow file turns it on.
      CDK_VALIDATION: "false",
      CDK_DISABLE_CLI_TELEMETRY: "true",
      AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
    },
  },
});
