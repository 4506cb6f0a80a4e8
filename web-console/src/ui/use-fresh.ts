import { useEffect, useState } from "react";
import { messageOf } from "../api/errors.js";
import type { LiveSession } from "../state/live-session.js";
import { useStore } from "./hooks.js";
import type { Reading } from "./use-reading.js";

type Read<Value> = (signal: AbortSignal) => Promise<Value>;

/**
 * For a copy of turns outside the transcript, such as a search's results. As soon as a turn may have been redacted
 * or removed, the copy is dropped and read again, so that it never shows what the transcript no longer would.
 */
export function useFresh<Value>(live: LiveSession, read: Read<Value> | undefined): Reading<Value> {
  const { revision } = useStore(live);
  const [attempt, setAttempt] = useState(0);
  const [result, setResult] = useState<{ read: Read<Value>; at: string; value?: Value; error?: string }>();
  const at = `${revision} ${attempt}`;
  useEffect(() => {
    const reading = new AbortController();
    const keep = (outcome: { value: Value } | { error: string }): void => {
      if (read && !reading.signal.aborted) setResult({ ...outcome, read, at });
    };
    read?.(reading.signal).then(
      (value) => keep({ value }),
      (thrown: unknown) => keep({ error: messageOf(thrown) }),
    );
    return () => reading.abort();
  }, [read, at]);
  const fresh = result?.read === read && result?.at === at ? result : undefined;
  return { value: fresh?.value, error: fresh?.error, reread: () => setAttempt(attempt + 1) };
}
