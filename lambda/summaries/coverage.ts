import type { TurnItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import type { Coverage } from "./store.js";

export const NO_COVERAGE: Coverage = {
  through_turn_id: "",
  turn_count: 0,
  covered_bytes: 0,
};

/** Needs the turn unpacked. */
export function including(turn: TurnItem, coverage: Coverage): Coverage {
  return {
    through_turn_id: turnIdOf(turn),
    turn_count: coverage.turn_count + 1,
    covered_bytes: coverage.covered_bytes + Buffer.byteLength(turn.content ?? ""),
  };
}
