// dynalite's UpdateTable cannot create an index, which a data folder from an earlier release may lack.

import { promisify } from "node:util";
import type { Store } from "dynalite/db/index.js";

export interface NewIndex {
  readonly TableName: string;
  /** Of the table and all its indexes. */
  readonly AttributeDefinitions: unknown;
  readonly index: object;
}

/** If a kill interrupts it, the next start rebuilds every index from the items. */
export async function addIndex(
  store: Store,
  { TableName, AttributeDefinitions, index }: NewIndex,
): Promise<void> {
  const { default: dynalite } = await import("dynalite/db/index.js");
  const stored = await promisify(store.tableDb.get)(TableName);
  const added = { ...index, IndexStatus: "ACTIVE" };
  const GlobalSecondaryIndexes = [...(stored.GlobalSecondaryIndexes ?? []), added];
  const table = { ...stored, AttributeDefinitions, GlobalSecondaryIndexes };
  await promisify(store.tableDb.put)(TableName, table);
  for await (const item of store.getItemDb(TableName).createValueStream({})) {
    for (const row of dynalite.getIndexActions([added], null, item, table).puts) {
      await promisify(store.getIndexDb("Global", TableName, row.index).put)(row.key, row.item);
    }
  }
}
