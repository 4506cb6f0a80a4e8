import { read } from "./api.js";
import { ChatError, hasCode } from "./errors.js";
import { HandlerClient } from "./handler-client.js";
import { toKeep, toRestore } from "./kept-outbox.js";
import { discarded, turnOf, voted } from "./model.js";
import type { Page } from "./page.js";
import { Reader } from "./reader.js";
import { Sender } from "./sender.js";
import { Store } from "./store.js";
import type { ChatConnection, ConnectOptions } from "./types.js";

/** Gives the last page load's unsent messages to `sender` once the conversation is known, and keeps this one's. */
function keepOutbox(store: Store, sender: Sender, page: Page): void {
  let kept = page.kept();
  store.subscribe(() => {
    if (!store.model.isLoaded) return;
    const restored = toRestore(store.model, kept);
    kept = undefined;
    if (restored.length > 0) sender.add(restored);
    page.keep(toKeep(store.model));
  });
}

export function connect(options: ConnectOptions, page: Page): ChatConnection {
  const pageContext = (): unknown => options.pageContext?.();
  const store = new Store();
  const handler = new HandlerClient(options);
  const reader = new Reader(store, handler, page);
  const sender = new Sender(store, handler, reader, pageContext);

  async function inSession<Result>(request: (sessionId: string) => Promise<Result>): Promise<Result> {
    const { sessionId } = store.model;
    if (sessionId === null) throw new ChatError("changed", "There is no conversation.");
    return request(sessionId).catch((error: unknown) => {
      if (hasCode(error, "changed")) void reader.refresh();
      throw error;
    });
  }

  keepOutbox(store, sender, page);
  page.watch({
    // Someone may have signed in or out in another tab.
    onReturn: () => void reader.refresh(),
    onAnnounced: (sessionId) => void (sessionId === store.model.sessionId || reader.refresh()),
  });
  void reader.sync();

  return {
    getState: () => store.state,
    subscribe: (listener) => store.subscribe(listener),
    send: (text, files = []) => sender.send(text, files),
    retry: (messageId) => sender.retry(messageId),
    discard: (messageId) => store.change((model) => discarded(model, messageId)),
    start: () => reader.start(pageContext()),
    refresh: () => reader.refresh(),
    async vote(messageId, vote) {
      const before = turnOf(store.model, messageId)?.vote ?? null;
      store.change((model) => voted(model, messageId, vote));
      try {
        await inSession((sessionId) => handler.call("vote", { sessionId, messageId, vote }));
      } catch (error) {
        store.change((model) => voted(model, messageId, before));
        throw error;
      }
    },
    async leave() {
      await inSession((sessionId) => handler.call("leave", { sessionId }));
      await reader.sync();
    },
    end: () => inSession((sessionId) => reader.end(sessionId)),
    async rate(rating, comment) {
      const handoffId = store.state.handoffToRate;
      if (handoffId === null) throw new ChatError("invalid", "There is no handoff to rate.");
      await inSession((sessionId) => handler.call("rate", { sessionId, handoffId, rating, comment }));
      await reader.sync();
    },
    fileUrl: (responseId, id) =>
      inSession(async (sessionId) => {
        const { access } = store.model;
        const found =
          access && (await read(access, "attachmentUrls", { sessionId, files: [{ responseId, id }] }));
        if (!found?.[0]) throw new ChatError("invalid", "The conversation has no such file.");
        return found[0].url;
      }),
    close() {
      for (const part of [reader, store, page]) part.close();
    },
  };
}
