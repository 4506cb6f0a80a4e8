import type { Turn } from "../../../model/api.js";
import type { LiveSession } from "./live-session.js";

const TIME_TO_READ_MS = 1500;

/** Where a reader is: a turn, and how many pixels below the top of the view it starts. */
export interface Place {
  readonly turnId: string;
  readonly offset: number;
}

/** Turns are new if they came after the last one seen, and after the claim. */
function isNew({ state }: LiveSession, readThrough: string, { id, createdAt }: Turn): boolean {
  return id > readThrough && createdAt > (state.overview?.session.handoff?.claimedAt ?? "");
}

/** The customer's messages that are unread, for a reader who has got as far as `readThrough`. */
export function messagesAfter(live: LiveSession, readThrough: string): Turn[] {
  const turns = live.state.transcript?.turns ?? [];
  return turns.filter((turn) => turn.role === "USER" && isNew(live, readThrough, turn));
}

/** A message that appears as the agent reaches for Resolve is on the screen, but nobody has read it. */
export class Glimpses {
  private recent: { readThrough: string; at: number }[] = [];

  /** The turns after `readThrough` have just come into view. */
  add(readThrough: string): void {
    this.recent = [...this.current(), { readThrough, at: performance.now() }];
  }

  /** How far the agent had read before the latest glimpses, if there are any. A reply shows that they read on. */
  before({ state }: LiveSession): string | undefined {
    const readThrough = this.current()[0]?.readThrough;
    const repliedAt = state.transcript?.turns.findLast(({ role }) => role === "AGENT")?.id ?? "";
    return readThrough !== undefined && repliedAt > readThrough ? repliedAt : readThrough;
  }

  private current(): Glimpses["recent"] {
    return this.recent.filter(({ at }) => performance.now() - at < TIME_TO_READ_MS);
  }
}

/** A transcript opens with one page, and the unread turns can go back further. */
export function loadUnread(live: LiveSession, readThrough: string): void {
  const oldest = live.state.transcript?.turns[0];
  if (oldest && !live.state.error && isNew(live, readThrough, oldest)) void live.loadOlder();
}
