import type { MetaItem } from "../../../model/items.js";
import { isOfExchange } from "../../../model/rewinds.js";

/** The message that the latest rewind named can be sent again, edited or not, and answered again. */
export function isReusable({ rewinds }: MetaItem, responseId: string): boolean {
  return rewinds?.[0] !== undefined && isOfExchange(rewinds[0], responseId);
}
