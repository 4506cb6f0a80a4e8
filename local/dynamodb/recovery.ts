/**
 * dynalite writes an item and its index rows separately, so a kill can leave them disagreeing for good.
 * The items are the truth: after an unclean stop, the indexes are made anew from them.
 */
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ClassicLevel } from "classic-level";
import { LocalStackError, messageOf } from "../errors.js";

type Store = ClassicLevel<string, object>;

interface StoredTable {
  readonly TableName: string;
  readonly GlobalSecondaryIndexes?: readonly object[];
  readonly LocalSecondaryIndexes?: readonly object[];
}

/** Readies dynalite's files for use. Returns the function that records a clean stop. */
export async function recover(directory: string): Promise<() => void> {
  const marker = join(directory, "RUNNING");
  const store: Store = new ClassicLevel(directory, { valueEncoding: "json" });
  try {
    // dynalite would report a failure to open as an uncaught exception.
    await store.open();
    if (existsSync(marker)) await repair(store);
    writeFileSync(marker, "");
  } catch (error) {
    const cause = error instanceof Error ? (error.cause ?? error) : error;
    throw new LocalStackError(
      `Cannot open the tables in ${directory} (${messageOf(cause)}). Restore that folder, or choose another with --data.`,
      { cause },
    );
  } finally {
    await store.close();
  }
  return () => {
    rmSync(marker, { force: true });
  };
}

async function repair(store: Store): Promise<void> {
  const { default: dynalite } = await import("dynalite/db/index.js");
  await store.clear(under("index-"));
  for (const [tableKey, value] of await store.iterator(under("table~")).all()) {
    const table = value as StoredTable;
    // A kill just after its creation would leave a table CREATING for ever.
    await store.put(tableKey, { ...table, TableStatus: "ACTIVE" });
    const indexes = { global: table.GlobalSecondaryIndexes, local: table.LocalSecondaryIndexes };
    for await (const item of store.values(under(`item-${table.TableName}~`))) {
      for (const [kind, ofKind = []] of Object.entries(indexes)) {
        for (const row of dynalite.getIndexActions(ofKind, null, item, table).puts) {
          await store.put(`index-${kind}~${table.TableName}~${row.index}~${row.key}`, row.item);
        }
      }
    }
  }
}

function under(prefix: string): { gte: string; lt: string } {
  return { gte: prefix, lt: `${prefix}\u{10FFFF}` };
}
