import { setting } from "../shared/settings.js";

/** After this long, whatever was in flight has ended and the index has caught up. */
export function settleMs(): number {
  return Number(setting("SETTLE_SECONDS")) * 1000;
}

/** Aborts while the function still has time to hand its work over to the queue. */
export function startDeadline(): AbortSignal {
  return AbortSignal.timeout(Number(setting("WORK_SECONDS")) * 1000);
}

/** Whether `work` ended before it gave in to the deadline. Any other failure is thrown. */
export async function finishedInTime(work: Promise<unknown>, deadline: AbortSignal): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    if (deadline.aborted && error === deadline.reason) return false;
    throw error;
  }
}
