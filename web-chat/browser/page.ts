// What the store needs of the page around it: its other tabs, its visibility and its storage.

import type { Outgoing } from "./model.js";

export interface KeptOutbox {
  readonly sessionId: string | null;
  readonly messages: readonly Outgoing[];
  /** A file has not been sent yet, so the browser should ask before it leaves the page. */
  readonly losesFiles: boolean;
}

export interface Page {
  isHidden(): boolean;
  /** Runs `job` while no other tab runs one, so that two tabs cannot start two conversations. */
  alone<Result>(job: () => Promise<Result>): Promise<Result>;
  /** Tells the other tabs which conversation the handler gave this one. */
  announce(sessionId: string | null): void;
  /** `onAnnounced` hears the other tabs. `onReturn` is called when the visitor may have been away. */
  watch(listener: { onAnnounced(sessionId: string | null): void; onReturn(): void }): void;
  /** Keeps unsent messages through a reload of this tab. */
  keep(outbox: KeptOutbox | undefined): void;
  kept(): KeptOutbox | undefined;
  close(): void;
}

/** A browser may deny a page its storage, or find it full. The chat works without. */
export function withStorage<Result>(
  action: (storage: Storage) => Result,
  kind: "sessionStorage" | "localStorage" = "sessionStorage",
): Result | undefined {
  try {
    return action(window[kind]);
  } catch {
    return undefined;
  }
}

export function browserPage(endpoint: string): Page {
  if (!isSecureContext)
    throw new Error("The chat needs a page that is served over HTTPS, or from localhost.");
  const name = `manga-chat:v1:${endpoint}`;
  const tabs = new BroadcastChannel(name);
  const closed = new AbortController();
  let announced: string | null | undefined;
  const askFirst = (event: Event): void => event.preventDefault();
  return {
    isHidden: () => document.hidden,
    alone: async (job) => await navigator.locks.request(name, job),
    announce(sessionId) {
      // Only a change, or two tabs that disagree would ask each other for ever.
      if (sessionId !== announced && !closed.signal.aborted) tabs.postMessage(sessionId);
      announced = sessionId;
    },
    watch(listener) {
      tabs.onmessage = ({ data }: MessageEvent<string | null>) => listener.onAnnounced(data);
      const onReturn = (): void => {
        if (!document.hidden) listener.onReturn();
      };
      for (const event of ["focus", "online", "visibilitychange"])
        addEventListener(event, onReturn, { signal: closed.signal });
    },
    keep(outbox) {
      if (outbox?.losesFiles) addEventListener("beforeunload", askFirst, { signal: closed.signal });
      else removeEventListener("beforeunload", askFirst);
      withStorage((storage) =>
        outbox ? storage.setItem(name, JSON.stringify(outbox)) : storage.removeItem(name),
      );
    },
    kept: () =>
      withStorage(
        (storage) => (JSON.parse(storage.getItem(name) ?? "null") as KeptOutbox | null) ?? undefined,
      ),
    close() {
      closed.abort();
      tabs.close();
    },
  };
}
