import { HEARTBEAT_MS } from "../../../model/presence.js";
import { leaveAsAway, setPresence } from "../api/team.js";
import { Serial } from "./serial.js";
import { tryStorage } from "./storage.js";
import { Store } from "./store.js";

const RETRY_MS = 10_000;

interface PresenceState {
  readonly isAvailable: boolean;
  /** The last heartbeat failed, so others may see something else. */
  readonly isUnsaved: boolean;
}

/**
 * Whether this agent is available. Their tabs share the choice, and each sends it again when it changes,
 * so a slow heartbeat with the old choice is never a tab's last.
 */
export class Presence extends Store<PresenceState> {
  private readonly key: string;
  private readonly beats = new Serial();
  private isRunning = false;
  private nextBeat?: number;

  constructor(agentId: string) {
    super({ isAvailable: true, isUnsaved: false });
    this.key = `manga-memory:away:v1:${agentId}`;
  }

  start(signal: AbortSignal): void {
    const follow = (): void => this.become(!tryStorage(() => localStorage.getItem(this.key)));
    addEventListener("storage", ({ key }) => key === this.key && follow(), { signal });
    // After a sleep or an outage, the agent's claims are about to be requeued.
    for (const event of ["online", "visibilitychange"])
      addEventListener(event, () => this.beat(), { signal });
    this.isRunning = true;
    follow();
  }

  choose(isAvailable: boolean): void {
    tryStorage(() => (isAvailable ? localStorage.removeItem(this.key) : localStorage.setItem(this.key, "1")));
    this.become(isAvailable);
  }

  signOut(): void {
    if (this.isRunning) leaveAsAway();
    this.isRunning = false;
    tryStorage(() => localStorage.removeItem(this.key));
  }

  private become(isAvailable: boolean): void {
    this.set({ isAvailable });
    this.beat();
  }

  private beat(): void {
    void this.beats.coalesce("beat", async () => {
      if (!this.isRunning) return;
      const saved = await setPresence(this.state.isAvailable).catch(() => undefined);
      this.set({ isUnsaved: !saved });
      // Chrome runs a hidden tab's repeating timers once a minute. One that a response has set stays on time.
      clearTimeout(this.nextBeat);
      this.nextBeat = window.setTimeout(() => this.beat(), saved ? HEARTBEAT_MS : RETRY_MS);
    });
  }
}
