import type { TurnItem } from "../../model/items.js";
import { isForModels } from "../../model/window.js";

/**
 * What a summary or a search may repeat of a turn, if anything. Refused text and files were never sent, though
 * the calls beside them ran. An approval is no tool's result. Needs the turn unpacked.
 */
export function asSaid(turn: TurnItem): TurnItem | undefined {
  if (turn.redacted || turn.approval || !isForModels(turn)) return undefined;
  return turn.withheld ? { ...turn, content: undefined, attachments: undefined } : turn;
}
