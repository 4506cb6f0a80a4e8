import { unavailable } from "../model/errors.js";
import { MemoryError } from "./errors.js";

/**
 * Ends as `Unavailable` after `ms`, or with the reason of `outer`, whether or not `work` heeds its signal.
 * `AbortSignal.any` would do, but Node 20 can collect a timeout signal inside one before it fires.
 */
export async function within<Result>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const { signal } = controller;
  const aborted = new Promise<never>((_, reject) => {
    signal.addEventListener("abort", () => reject(signal.reason as Error));
  });
  const forward = (): void => controller.abort(outer?.reason);
  const timer = setTimeout(() => controller.abort(new MemoryError(unavailable(`no reply in ${ms} ms`))), ms);
  outer?.addEventListener("abort", forward);
  try {
    return await Promise.race([aborted, work(signal)]);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", forward);
  }
}
