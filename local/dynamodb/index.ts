import type { JsonService } from "../aws-json.js";
import type { Template } from "../types.js";
import { sendAndObserve, type Change } from "./changes.js";
import type { Engine } from "./engine.js";
import { deleteExpired } from "./expiry.js";
import { permissionsFor } from "./permissions.js";
import { ensureTable, tablesOf } from "./tables.js";

export interface Database extends JsonService {
  /** Deletes the items whose time to live passed at least this long ago. */
  sweep(graceSeconds: number): Promise<void>;
}

/** The template's tables, with the streams and time to live that the engine lacks. */
export async function openDatabase(
  template: Template,
  engine: Engine,
  report: (change: Change) => void,
): Promise<Database> {
  const tables = tablesOf(template);
  for (const table of tables) await ensureTable(engine, table);
  const streamed = tables.filter((table) => table.StreamSpecification);

  return {
    permissionsFor,
    send: (action, request) => sendAndObserve(engine, streamed, action, request, report),
    async sweep(graceSeconds) {
      for (const table of tables)
        await deleteExpired(engine, table, Date.now() / 1000 - graceSeconds, report);
    },
  };
}
