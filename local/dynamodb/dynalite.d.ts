declare module "dynalite" {
  import type { Server } from "node:http";

  export default function dynalite(options: { path: string; createTableMs: number }): Server;
}

declare module "dynalite/db/index.js" {
  interface Section<Value> {
    get: (key: string, done: (error: Error | null, value: Value) => void) => void;
    put: (key: string, value: object, done: (error: Error | null) => void) => void;
    createValueStream(options: object): AsyncIterable<Value>;
  }

  export interface Store {
    db: Record<"keys" | "values", (options: object) => { close(): Promise<void> }>;
    tableDb: Section<{ GlobalSecondaryIndexes?: object[] }>;
    getItemDb(table: string): Section<object>;
    getIndexDb(kind: "Global", table: string, index: string): Section<object>;
  }

  const db: {
    create: (options: object) => Store;
    getIndexActions(
      indexes: readonly object[],
      oldItem: null,
      item: object,
      table: object,
    ): { puts: { index: string; key: string; item: object }[] };
  };
  export default db;
}
