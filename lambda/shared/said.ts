import type { TurnItem } from "../../model/items.js";
import { isForModels } from "../../model/window.js";

/**
 * What a summary or a search may repeat of a turn, if anything. A withheld turn keeps only its tool
 * calls, since the customer never got its text or files. An approval is left out: it has the role
 * TOOL, but is no tool's result. Needs the turn unpacked.
 */
export function asSaid(turn: TurnItem): TurnItem | undefined {
  if (turn.redacted || turn.approval || !isForModels(turn)) return undefined;
  return turn.withheld ? { ...turn, content: undefined, attachments: undefined } : turn;
}
