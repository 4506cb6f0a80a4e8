declare module "dynalite" {
  import type { Server } from "node:http";

  export default function dynalite(options: { path: string; createTableMs: number }): Server;
}

declare module "dynalite/db/index.js" {
  const db: {
    create: (options: object) => {
      db: Record<"keys" | "values", (options: object) => { close(): Promise<void> }>;
    };
    getIndexActions(
      indexes: readonly object[],
      oldItem: null,
      item: object,
      table: object,
    ): { puts: { index: string; key: string; item: object }[] };
  };
  export default db;
}
