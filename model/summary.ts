// When the rolling summary is written, and how large it may be.

/** The newest turns stay out of the summary: the window always shows them. */
export const UNSUMMARIZED_TURNS = 3;
export const TURNS_PER_SUMMARY = 5;

export const MIN_SUMMARY_BYTES = 512;
export const MAX_SUMMARY_BYTES = 2048;
const SHARE_OF_COVERED_BYTES = 0.4;

/**
 * Due at 8 turns, 13, 18 and so on. The default window of ten then still reaches back to the last
 * summary while the next is being written.
 */
export function isSummaryDue(turnCount: number): boolean {
  const coverable = turnCount - UNSUMMARIZED_TURNS;
  return coverable > 0 && coverable % TURNS_PER_SUMMARY === 0;
}

export function excerptBudget(coveredBytes: number): number {
  const share = Math.floor(coveredBytes * SHARE_OF_COVERED_BYTES);
  return Math.min(MAX_SUMMARY_BYTES, Math.max(MIN_SUMMARY_BYTES, share));
}
