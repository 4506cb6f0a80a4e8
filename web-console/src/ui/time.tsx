import { useSyncExternalStore, type ReactNode } from "react";
import { Store } from "../state/store.js";
import { spanOf } from "./format.js";

/** One timer for the page, so that every figure ticks together. */
class Clock extends Store<{ now: number }> {
  constructor() {
    super({ now: Date.now() });
    setInterval(() => this.set({ now: Date.now() }), 1000);
  }
}

const clock = new Clock();

/** `derive` must give a plain value. The component renders again only when that changes. */
export function useClock<Value>(derive: (now: number) => Value): Value {
  return useSyncExternalStore(clock.subscribe, () => derive(clock.state.now));
}

export function Since({ time }: { time: string }): ReactNode {
  return <time dateTime={time}>{useClock((now) => spanOf(now - Date.parse(time)))}</time>;
}

export function Until({ time }: { time: string }): ReactNode {
  return <time dateTime={time}>{useClock((now) => spanOf(Date.parse(time) - now))}</time>;
}
