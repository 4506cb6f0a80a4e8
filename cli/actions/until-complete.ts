import { setTimeout as sleep } from "node:timers/promises";
import type { Erasure, MemoryClient } from "../../client/index.js";

const POLL_MS = 1000;

export async function untilComplete(
  memory: MemoryClient,
  erasure: Erasure,
  signal?: AbortSignal,
): Promise<Erasure> {
  let latest = erasure;
  while (latest.status !== "COMPLETE") {
    await sleep(POLL_MS, undefined, { signal });
    latest = (await memory.erasure({ erasureId: erasure.erasureId }, { signal })) ?? latest;
  }
  return latest;
}
