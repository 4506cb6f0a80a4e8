// A reply's turn as it is stored: masked, within the limits, and marked with how its prompt began.

import { MAX_NATIVE_BYTES } from "../../model/limits.js";
import { bodyOf, promptOf } from "../../model/turn-fields.js";
import { checkJson } from "../checks.js";
import { type Redact, redactedTurn } from "../redact.js";
import { jsonBytes } from "../sizes.js";
import { withinLength, withStorableIds } from "./fit.js";
import { compacted, decoded, encoded } from "./native-json.js";
import { asNative, hasReasoning, type Native, withoutReasoning } from "./native.js";
import { openingOf } from "./opening.js";
import type { PromptSource, TurnDraft } from "./types.js";

export interface Storable<Turn = TurnDraft> {
  readonly turn: Turn;
  /** The whole of `native`, if the turn had to go without some of it. For this exchange's prompts, in memory. */
  readonly heldNative?: unknown;
}

/** Leaves room for `voids`. */
const MAX_BYTES = MAX_NATIVE_BYTES - 20;

/** A message that refers to the text of `from`, made to refer to that of `to` where it still can. */
function moved(native: Native, from: TurnDraft, to: TurnDraft): Native {
  const { message, ...rest } = native;
  const fields = message && (from === to ? message : decoded(message, from));
  return fields ? { ...rest, message: compacted(fields === message ? message : encoded(fields), to) } : rest;
}

function withinBytes(native: unknown): unknown {
  if (jsonBytes(native) <= MAX_BYTES) return native;
  const smaller = withoutReasoning(native);
  return jsonBytes(smaller) <= MAX_BYTES ? smaller : undefined;
}

function unmarked({ signedAhead, ...native }: Native): Native | undefined {
  return asNative(native);
}

function voiding(native: unknown, voids: number | undefined): unknown {
  return voids ? { v: 1, ...asNative(native), voids } : native;
}

export async function storable<Turn extends TurnDraft>(
  given: Turn,
  source: PromptSource,
  redact?: Redact,
): Promise<Storable<Turn>> {
  checkJson(given);
  const signedAhead = asNative(given.native)?.signedAhead;
  const draft = withStorableIds(signedAhead ? { ...given, native: unmarked(given.native as Native) } : given);
  const { turn: masked, whole } = redact
    ? await redactedTurn(draft, redact)
    : { turn: draft, whole: undefined };
  const fitted = withinLength(masked);
  const { native: maskedNative, ...portable } = fitted;

  // A result that was cut is cut in the prompt too.
  const isCutResult = fitted !== masked && draft.role === "TOOL";
  const ours = asNative(maskedNative);
  const compact = isCutResult ? undefined : ours ? moved(ours, masked, fitted) : maskedNative;
  const kept = withinBytes(compact);
  const heldNative = isCutResult ? undefined : (whole ?? (kept === compact ? undefined : compact));

  const isChanged = promptOf(bodyOf(fitted)) !== promptOf(bodyOf(draft));
  const isHeld = heldNative !== undefined;
  const left = isHeld ? (kept ?? { v: 1, format: asNative(draft.native)?.format, stripped: true }) : kept;
  const native = isChanged || isHeld ? voiding(left, signedAhead) : left;
  const isSigned = hasReasoning(draft.native) || (isHeld && draft.role === "ASSISTANT");
  const turn = {
    ...portable,
    ...(native !== undefined && { native }),
    ...(isSigned && { opening: draft.opening ?? openingOf(source) }),
  } as Turn;
  return isHeld ? { turn, heldNative: isChanged ? voiding(heldNative, signedAhead) : heldNative } : { turn };
}
