import { setting } from "../shared/settings.js";

/** How long until every write that is now in flight has ended, and the indexes have caught up. */
export function settleMs(): number {
  return Number(setting("SETTLE_SECONDS")) * 1000;
}

/** Aborts while the function still has time to hand its work over to the queue. */
export function startDeadline(): AbortSignal {
  return AbortSignal.timeout(Number(setting("WORK_SECONDS")) * 1000);
}

/** Whether `work` finished, or else stopped at the deadline. Any other failure is thrown. */
export async function finishedInTime(work: Promise<unknown>, deadline: AbortSignal): Promise<boolean> {
  try {
    await work;
    return true;
  } catch (error) {
    if (deadline.aborted && error === deadline.reason) return false;
    throw error;
  }
}
