// A turn as it is stored: masked, and within the API's limits.

import { MAX_NATIVE_BYTES } from "../../../model/limits.js";
import { checkJson } from "../../checks.js";
import { type Redact, maskTurn } from "../../mask.js";
import { jsonBytes } from "../../sizes.js";
import { withOpenings } from "../build/signatures.js";
import { compacted, decoded, encoded } from "../native/json.js";
import { withoutReasoning } from "../native/labels.js";
import { asNative, type Native } from "../native/native.js";
import type { PromptSource, TurnDraft } from "../types.js";
import { withinLength, withStorableIds } from "./fit.js";

export interface Storable<Turn = TurnDraft> {
  readonly turn: Turn;
  /** The whole of `native`, if the turn had to go without some of it. It is for this exchange's prompts only. */
  readonly heldNative?: unknown;
}

/** A stored message refers to its turn's text. If the turn `from` was cut to make `to`, the message keeps its own copy. */
function moved(native: Native, from: TurnDraft, to: TurnDraft): Native {
  const { message, ...rest } = native;
  const fields = message && (from === to ? message : decoded(message, from));
  return fields ? { ...rest, message: compacted(fields === message ? message : encoded(fields), to) } : rest;
}

function withinBytes(native: unknown): unknown {
  if (jsonBytes(native) <= MAX_NATIVE_BYTES) return native;
  const smaller = withoutReasoning(native);
  return jsonBytes(smaller) <= MAX_NATIVE_BYTES ? smaller : undefined;
}

/** `source` made the prompt that the turn answers. */
export async function storable<Turn extends TurnDraft>(
  given: Turn,
  source: PromptSource,
  redact?: Redact,
): Promise<Storable<Turn>> {
  checkJson(given);
  const [draft] = withOpenings(source, [withStorableIds(given)]) as [TurnDraft];
  const { turn: masked, whole } = redact ? await maskTurn(draft, redact) : { turn: draft, whole: undefined };
  const fitted = withinLength(masked);
  const { native, ...turn } = fitted;
  // A result that was cut loses its message, or the prompt would still hold all of it.
  if (fitted !== masked && draft.role === "TOOL") return { turn: turn as Turn };

  const ours = asNative(native);
  const compact = ours ? moved(ours, masked, fitted) : native;
  const kept = withinBytes(compact);
  return {
    turn: { ...turn, ...(kept !== undefined && { native: kept }) } as Turn,
    heldNative: whole ?? (kept === compact ? undefined : compact),
  };
}
