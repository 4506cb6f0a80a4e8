import type { Key, MetaItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import { SESSIONS_TABLE } from "../shared/sessions-table.js";
import { updateIf } from "../shared/update.js";

/**
 * Call it after changing what people see of a stored turn. `updates` then gives that turn and all after it again,
 * the write to META signals the browser, and a console that missed the event finds out. Safe to repeat.
 */
export async function noteEdit(meta: MetaItem, turn: Key): Promise<void> {
  await updateIf(SESSIONS_TABLE, meta, {
    update: "SET last_edited = :turn ADD edits :one",
    condition: "generation = :generation AND attribute_not_exists(erased_at)",
    values: { ":turn": turnIdOf(turn), ":one": 1, ":generation": meta.generation },
  });
}
