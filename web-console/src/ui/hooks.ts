import { createContext, use, useCallback, useState, useSyncExternalStore } from "react";
import { messageOf } from "../api/errors.js";
import type { Desk } from "../state/desk.js";
import type { Store } from "../state/store.js";

export const DeskContext = createContext<Desk | undefined>(undefined);

export function useDesk(): Desk {
  const desk = use(DeskContext);
  if (!desk) throw new Error("useDesk needs a DeskContext above it.");
  return desk;
}

export function useStore<State extends object>(store: Store<State>): State {
  return useSyncExternalStore(store.subscribe, () => store.state);
}

/** A value of the browser's, which changes with `events`. */
export function useBrowser<Value>(events: readonly string[], read: () => Value): Value {
  const subscribe = useCallback(
    (onChange: () => void) => {
      const listening = new AbortController();
      for (const event of events) addEventListener(event, onChange, { signal: listening.signal });
      return () => listening.abort();
    },
    [events],
  );
  return useSyncExternalStore(subscribe, read);
}

export interface Action {
  readonly isBusy: boolean;
  readonly error: string | undefined;
  readonly run: (task: () => Promise<unknown>) => void;
}

/** Runs what a button asks for, one at a time, and keeps the failure to show. */
export function useAction(): Action {
  const [isBusy, setBusy] = useState(false);
  const [error, setError] = useState<string>();
  const run: Action["run"] = (task) => {
    if (isBusy) return;
    setBusy(true);
    setError(undefined);
    void task()
      .catch((thrown: unknown) => setError(messageOf(thrown)))
      .finally(() => setBusy(false));
  };
  return { isBusy, error, run };
}
