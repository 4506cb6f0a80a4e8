import type { Subject } from "../../../model/erasure.js";
import { isOfKind } from "../../../model/keys.js";
import type { ExportedSession, PrivacyActions } from "../../../model/lambda-calls.js";
import { MAX_PAGE_SIZE, MAX_REPLY_BYTES } from "../../../model/limits.js";
import { entriesAfter, type Entry } from "./entries.js";
import { fromToken, type Position, toToken } from "./token.js";

/**
 * Items of all kinds together. The resolver loops over them, and APPSYNC_JS stops a loop at 1,000.
 */
const MAX_ITEMS = 500;

class Page {
  readonly sessions: ExportedSession[] = [];
  /** Where the next page resumes. */
  end: Position | undefined;
  #items = 0;
  #bytes = 0;

  /** Whether there was room. The largest entry fits an empty page several times over. */
  add({ meta, item }: Entry): boolean {
    const open = this.sessions.at(-1);
    const session =
      open?.meta === meta ? open : { meta, turns: [], summaries: [], notes: [], replaced: [], handoffs: [] };
    this.#bytes += Buffer.byteLength(JSON.stringify(session === open ? [item] : [meta, item]));
    if (item) this.#items += 1;
    if (this.#bytes > MAX_REPLY_BYTES || this.#items > MAX_ITEMS) return false;

    if (session !== open) {
      if (this.sessions.length === MAX_PAGE_SIZE) return false;
      this.sessions.push(session);
    }
    if (item && isOfKind(item, "turn")) session.turns.push(item);
    if (item && isOfKind(item, "summary")) session.summaries.push(item);
    if (item && isOfKind(item, "replaced")) session.replaced.push(item);
    if (item && isOfKind(item, "handoff")) session.handoffs.push(item.handoff);
    if (item && isOfKind(item, "note")) session.notes.push(item);
    this.end = { sessionId: meta.session_id, generation: meta.generation, sk: item?.sk ?? "" };
    return true;
  }
}

export async function exportPage(
  subject: Subject,
  token: string | undefined,
): Promise<PrivacyActions["export"]["output"]> {
  const start = token ? await fromToken(subject, token) : undefined;
  const page = new Page();
  for await (const entry of entriesAfter(subject, start)) {
    if (!page.add(entry) && page.end) {
      return { sessions: page.sessions, nextToken: await toToken(subject, page.end) };
    }
  }
  return { sessions: page.sessions };
}
