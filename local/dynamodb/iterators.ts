/**
 * dynalite ends a query by calling its iterator's `return`, if it has one. LevelDB's has `close` instead,
 * so each query would hold an iterator, with its cache and snapshot, for the life of the process.
 */
import type { Server } from "node:http";
import type { Store } from "dynalite/db/index.js";

interface LevelIterator {
  close(): Promise<void>;
}

type Level = Record<"keys" | "values", (options: object) => LevelIterator>;

function closeOnReturn(db: Level): void {
  for (const method of ["keys", "values"] as const) {
    const open = db[method].bind(db);
    db[method] = (options) => {
      const iterator = open(options);
      return Object.assign(iterator, { return: () => iterator.close() });
    };
  }
}

/**
 * Gives a function that starts dynalite on the files in `path`, with its iterators patched to
 * close.
 */
export async function loadDynalite(): Promise<(path: string) => { server: Server; store: Store }> {
  const [{ default: dynalite }, { default: stores }] = await Promise.all([
    import("dynalite"),
    import("dynalite/db/index.js"),
  ]);
  return (path) => {
    // dynalite does not expose its store, so this catches the store as it is created.
    const { create } = stores;
    let store!: Store;
    stores.create = (options) => {
      store = create(options);
      closeOnReturn(store.db);
      return store;
    };
    try {
      const server = dynalite({ path, createTableMs: 0 });
      return { server, store };
    } finally {
      stores.create = create;
    }
  };
}
