// Loaded into the processes under test. Each SIGUSR2 prints what a full garbage collection leaves.

import { Session } from "node:inspector/promises";
import { isMainThread } from "node:worker_threads";

if (isMainThread) {
  process.on("SIGUSR2", async () => {
    // Not --expose-gc, which would add a global to the resolvers' sandbox.
    const inspector = new Session();
    inspector.connect();
    await inspector.post("HeapProfiler.collectGarbage");
    inspector.disconnect();
    console.log(`memory ${JSON.stringify(process.memoryUsage())}`);
  });
  // The soak holds the other end of stdin, so however it ends, nothing is left running.
  process.stdin.on("end", () => process.exit(1)).resume();
}
