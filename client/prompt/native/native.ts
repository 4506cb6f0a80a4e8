// A turn's `native`: what its message held beyond the content and the calls that every format can show.

import { isRecord, type JsonObject } from "../../json.js";
import type { Format, TurnDraft } from "../types.js";

export interface Native {
  readonly v: 1;
  readonly format: Format;
  /** The message as it came, written as json.ts says. Absent if the turn's other fields say it all. */
  readonly message?: JsonObject;
  /** The ids and names of the turn's calls, if a prompt for another model would have to change one. */
  readonly calls?: readonly { readonly id: string; readonly name: string }[];
  /** The turn is `partial` because the model has more to say, and not because it was cut off. */
  readonly paused?: true;
}

/** Undefined for what another program, or a later version, wrote there. */
export function asNative(value: unknown): Native | undefined {
  const isOurs = isRecord(value) && value.v === 1 && typeof value.format === "string";
  return isOurs && isRecord(value.message ?? {}) ? (value as unknown as Native) : undefined;
}

export function isPaused({ partial, native }: TurnDraft): boolean {
  return Boolean(partial && asNative(native)?.paused);
}

export function isCutOff(turn: TurnDraft): boolean {
  return Boolean(turn.partial) && !isPaused(turn);
}
