// A turn's annotations are a small JSON object that callers change key by key. A vote is one of its keys.

export type Vote = "up" | "down";

/** Annotations are the orchestrator's own, so only these two words count as a vote. */
export function voteOf(annotations: unknown): Vote | null {
  const vote = typeof annotations === "object" ? (annotations as { vote?: unknown } | null)?.vote : null;
  return vote === "up" || vote === "down" ? vote : null;
}

/** Releases before 2.0 took any JSON value. One that is not an object becomes the key `value`. */
export function asAnnotations(value: unknown): object {
  return JSON.stringify(value ?? {}).startsWith("{") ? (value ?? {}) : { value };
}
