import { createContext, use, useCallback, useState, useSyncExternalStore } from "react";
import { isOutage, messageOf } from "../api/errors.js";
import type { Desk } from "../state/desk.js";
import { isClosedRouted, type ReviewList, routedReview } from "../state/route.js";
import type { Store } from "../state/store.js";
import { useClock } from "./time.js";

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

const VISIBILITY_EVENTS = ["visibilitychange"];

export function useIsVisible(): boolean {
  return useBrowser(VISIBILITY_EVENTS, () => !document.hidden);
}

/** State that is forgotten when `situation` changes, such as a question that no longer applies. It never returns. */
export function useStateWhile<Value>(
  situation: string,
): [Value | undefined, (value: Value | undefined) => void] {
  const [value, setValue] = useState<Value>();
  const [lastSituation, setLastSituation] = useState(situation);
  if (situation !== lastSituation) {
    setLastSituation(situation);
    setValue(undefined);
  }
  return [value, setValue];
}

export interface Action {
  readonly isBusy: boolean;
  readonly error: string | undefined;
  readonly run: (task: () => Promise<unknown>) => void;
}

/** Long enough to read, however soon the server is back. */
const OUTAGE_SHOWN_MS = 4000;

/**
 * Runs what a button asks for, one at a time, and keeps the failure to show while it is true:
 * an outage until the server answers again, and any failure until `situation` changes.
 */
export function useAction(situation = ""): Action {
  const { queue } = useDesk();
  const [isBusy, setBusy] = useState(false);
  const [failure, setFailure] = useStateWhile<{ thrown: unknown; at: number }>(situation);
  const isOver = useClock(
    (now) =>
      !failure ||
      (isOutage(failure.thrown) && queue.state.readAt > failure.at && now > failure.at + OUTAGE_SHOWN_MS),
  );
  const run: Action["run"] = (task) => {
    if (isBusy) return;
    setBusy(true);
    setFailure(undefined);
    void task()
      .catch((thrown: unknown) => setFailure({ thrown, at: Date.now() }))
      .finally(() => setBusy(false));
  };
  return { isBusy, error: isOver ? undefined : messageOf(failure?.thrown), run };
}

const ROUTE_EVENTS = ["hashchange"];

/** Only a supervisor's address can lead there. */
export function useShowsClosed(): boolean {
  const { role } = useDesk().agent;
  return useBrowser(ROUTE_EVENTS, isClosedRouted) && role === "supervisor";
}

/** The list that is on show, or that the open conversation came from. Only a supervisor has one. */
export function useReviewList(): ReviewList | undefined {
  const { role } = useDesk().agent;
  const list = useBrowser(ROUTE_EVENTS, routedReview);
  return role === "supervisor" ? list : undefined;
}

/** A ref for a screen that takes the place of the one that had the focus, so that Tab goes on from there. */
export function takeLostFocus(element: HTMLElement | null): void {
  if (document.activeElement === document.body) element?.focus({ preventScroll: true });
}
