import { tryStorage } from "./storage.js";

export interface UnsentReply {
  /** Chosen once, so that no retry can store the reply twice. */
  readonly responseId: string;
  readonly content: string;
}

/** What an agent has in hand for one conversation. */
export interface Notes {
  readonly draft: string;
  readonly unsent: readonly UnsentReply[];
  /** The id of the last turn seen. */
  readonly readThrough: string;
}

const BLANK: Notes = { draft: "", unsent: [], readThrough: "" };

/** One agent's notes, in `localStorage`. Where that is full or forbidden, they last until a reload. */
export class Notebook {
  private readonly prefix: string;
  private isDestroyed = false;

  constructor(readonly agentId: string) {
    this.prefix = `manga-memory:notes:v1:${agentId}:`;
  }

  sessionIds(): string[] {
    const keys = tryStorage(() => Object.keys(localStorage)) ?? [];
    return keys.filter((key) => key.startsWith(this.prefix)).map((key) => key.slice(this.prefix.length));
  }

  read(sessionId: string): Notes {
    const stored = tryStorage(
      () => JSON.parse(localStorage.getItem(this.prefix + sessionId) ?? "{}") as Notes,
    );
    return { ...BLANK, ...stored };
  }

  /** Changes only what it is given, since another tab may have written the rest. */
  update(sessionId: string, change: Partial<Notes>): void {
    if (this.isDestroyed) return;
    const notes = JSON.stringify({ ...this.read(sessionId), ...change });
    tryStorage(() => localStorage.setItem(this.prefix + sessionId, notes));
  }

  drop(sessionId: string): void {
    tryStorage(() => localStorage.removeItem(this.prefix + sessionId));
  }

  /** Drops every note, and takes no more: a reply may still be in flight. */
  destroy(): void {
    this.isDestroyed = true;
    for (const sessionId of this.sessionIds()) this.drop(sessionId);
  }
}
