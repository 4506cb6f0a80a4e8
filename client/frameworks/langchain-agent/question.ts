import { MAX_NATIVE_BYTES } from "../../../model/limits.js";
import type { TurnDraft } from "../../prompt/types.js";
import { jsonBytes } from "../../sizes.js";

/** Of a question whose parts are too large to store, the text and the files are kept. */
export function withinLimit<Turn extends TurnDraft>(turn: Turn): Turn {
  return turn.role === "USER" && jsonBytes(turn.native) > MAX_NATIVE_BYTES
    ? { ...turn, native: undefined }
    : turn;
}
