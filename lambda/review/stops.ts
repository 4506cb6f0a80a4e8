import type { MetaItem, TurnItem } from "../../model/items.js";
import { turnIdOf } from "../../model/keys.js";
import { replyToOf } from "../../model/reply-to.js";
import { flagSession } from "./flags.js";

/** A guardrail's stop blocks a message and its answer, in separate calls. Together they raise one flag. */
export function flagStop(meta: MetaItem, turn: TurnItem): Promise<void> {
  const { response_id: responseId, role, reply_to: replyTo } = turn;
  // After a rewind, the same id can name a new message.
  const exchange = `${meta.rewinds?.[0]?.serial ?? 0}#${replyToOf({ responseId, role, replyTo }) ?? responseId}`;
  return flagSession(meta, { reason: "GUARDRAIL", turn_id: turnIdOf(turn), exchange });
}
