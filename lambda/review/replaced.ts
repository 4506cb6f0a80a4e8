// When a rewind removes an answer that has a thumbs-down, a copy is kept for supervisors under
// `KEPT#`. Prompts, summaries, recall and `updates` read only `TURN#`, so none of them can get the
// copy.

import { PutCommand } from "@aws-sdk/lib-dynamodb";
import { sizeOf } from "../../client/sizes.js";
import { voteOf } from "../../model/annotations.js";
import type { MetaItem, TurnItem } from "../../model/items.js";
import { replacedKey, turnIdOf } from "../../model/keys.js";
import { bodyAttributes } from "../../model/turn-fields.js";
import { fromJson } from "../../model/values.js";
import { pack, unpackItem } from "../shared/gzip.js";
import { conditionHeld, dynamodb, readItem, SESSIONS_TABLE } from "../shared/sessions-table.js";

/** Keeps the text alone. Reasoning and tool arguments can quote other turns, and the files are deleted. */
export async function keepIfVotedDown(meta: MetaItem, removed: TurnItem): Promise<void> {
  if (removed.role !== "ASSISTANT" || voteOf(fromJson(removed.annotations)) !== "down") return;
  const body = { content: unpackItem(removed).content };
  const dropped = [...bodyAttributes(), "packed", "digest"];
  const copy = {
    ...Object.fromEntries(Object.entries(removed).filter(([name]) => !dropped.includes(name))),
    ...replacedKey(meta.session_id, meta.generation, turnIdOf(removed)),
    ...(removed.packed ? pack(body) : body),
    ...sizeOf(body),
    superseded: true,
  };
  // A repeat must not undo a redaction of the copy.
  const put = { TableName: SESSIONS_TABLE, Item: copy, ConditionExpression: "attribute_not_exists(pk)" };
  await conditionHeld(dynamodb.send(new PutCommand(put)));
}

export function replacedAnswer(meta: MetaItem, turnId: string): Promise<TurnItem | undefined> {
  return readItem(replacedKey(meta.session_id, meta.generation, turnId));
}
