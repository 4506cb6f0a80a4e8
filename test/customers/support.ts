import { callerFor } from "../support/caller.js";
import type { TestStack } from "../support/index.js";

/** A caller with a token for the session, as its customer's browser is. */
export async function browserOf(memory: TestStack, sessionId: string) {
  const { token } = await memory.orchestrator.customerToken({ sessionId });
  return { token, ...callerFor(memory.outputs, { token }) };
}

/** Keeps a copy of a conversation by the one rule that docs/api.md gives a follower of `updates`. */
export function followerOf(caller, sessionId: string, after?: string) {
  const follower = {
    turns: [],
    cursor: after,
    /** Gives the pages that it took. */
    async catchUp() {
      const pages = [];
      do {
        const page = await caller.updates({ sessionId, after: follower.cursor });
        const kept = follower.turns.filter(
          ({ id }) => page.replacesAfter === null || id <= page.replacesAfter,
        );
        follower.turns = [...kept, ...page.turns];
        follower.cursor = page.cursor;
        pages.push(page);
      } while (pages.at(-1).more);
      return pages;
    },
    async contents() {
      await follower.catchUp();
      return follower.turns.map(({ content }) => content);
    },
  };
  return follower;
}
