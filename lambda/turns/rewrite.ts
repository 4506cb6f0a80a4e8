import type { TurnItem } from "../../model/items.js";
import { bodyAttributes } from "../../model/turn-fields.js";
import { SESSIONS_TABLE } from "../shared/sessions-table.js";
import { type ConditionalUpdate, updateIf } from "../shared/update.js";

/**
 * Replaces a turn's whole body, gzipped or not, with `body`, and sets the attributes in `marks`.
 */
export function rewrite(
  turn: TurnItem,
  body: object,
  marks: object,
  { condition, values, names }: Omit<ConditionalUpdate, "update">,
): Promise<TurnItem | undefined> {
  const kept = Object.entries({ ...body, ...marks }).filter(([, value]) => value !== undefined);
  const removed = [
    ...bodyAttributes(),
    "packed",
    "digest",
    ...("redacted" in marks ? ["annotations", "refused_files"] : []),
  ].filter((name) => !kept.some(([keptName]) => keptName === name));
  return updateIf(SESSIONS_TABLE, turn, {
    update: `SET ${kept.map(([name]) => `${name} = :${name}`).join(", ")} REMOVE ${removed.join(", ")}`,
    condition,
    names,
    values: { ...values, ...Object.fromEntries(kept.map(([name, value]) => [`:${name}`, value])) },
  });
}
