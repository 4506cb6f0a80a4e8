import { MAX_NATIVE_BYTES } from "../../model/limits.js";
import type { TurnDraft } from "../index.js";
import { withStorableIds } from "../prompt/index.js";
import { jsonBytes } from "../sizes.js";

/** A call's id as its turn holds it, which differs only if the model's own cannot be stored. */
export function storedId(toolCallId: unknown): string {
  return withStorableIds({ role: "TOOL", toolCallId: String(toolCallId) }).toolCallId ?? "";
}

/** Marks those of a turn's calls that wait for an approval or the browser, so that no later message waits for them. */
export function withPaused(turn: TurnDraft, callIds: readonly unknown[]): TurnDraft {
  const pausedCalls = (turn.toolCalls ?? []).map(({ id }) => id).filter((id) => callIds.includes(id));
  return pausedCalls.length > 0 ? { ...turn, pausedCalls: pausedCalls.map(storedId) } : turn;
}

/** Of a customer's message whose parts are too large to store, the text and the files are kept. */
export function withinLimit<Turn extends TurnDraft>(turn: Turn): Turn {
  return jsonBytes(turn.native) > MAX_NATIVE_BYTES ? { ...turn, native: undefined } : turn;
}
