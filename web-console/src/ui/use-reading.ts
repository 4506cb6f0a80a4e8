import { useEffect, useState } from "react";
import { messageOf } from "../api/errors.js";
import { useDesk, useStore } from "./hooks.js";

export interface Reading<Value> {
  /** Gone once a read fails, since an old copy could show text that has been redacted since. */
  readonly value?: Value;
  readonly error?: string;
  readonly reread: () => void;
}

/** Reads now, and whenever the queue has been read: every 15 seconds, and soon after any handoff's event. */
export function useReading<Value>(read: () => Promise<Value>): Reading<Value> {
  return useReadingAt(read, useStore(useDesk().queue).readAt);
}

/** Reads now, and whenever `round` changes. */
export function useReadingAt<Value>(read: () => Promise<Value>, round: unknown): Reading<Value> {
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ value?: Value; error?: string; begunAt: number }>({ begunAt: 0 });
  useEffect(() => {
    const begunAt = performance.now();
    const keep = (outcome: { value: Value } | { error: string }): void =>
      setResult((last) => (last.begunAt > begunAt ? last : { ...outcome, begunAt }));
    read().then(
      (value) => keep({ value }),
      (thrown: unknown) => keep({ error: messageOf(thrown) }),
    );
  }, [read, round, attempt]);
  return { ...result, reread: () => setAttempt((count) => count + 1) };
}
