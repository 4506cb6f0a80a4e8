/** DynamoDB's capacity rules, as pure functions of items in wire format. */
import { isDeepStrictEqual } from "node:util";
import type { GlobalSecondaryIndexDescription, TableDescription } from "@aws-sdk/client-dynamodb";
import type { Wire } from "./engine.js";

export type Item = Record<string, Wire>;

const WRITE_UNIT_BYTES = 1024;
const READ_UNIT_BYTES = 4096;

export const sum = (numbers: number[]) => numbers.reduce((total, number) => total + number, 0);

export function itemSize(item: Item = {}): number {
  return sum(Object.entries(item).map(([name, value]) => Buffer.byteLength(name) + valueSize(value)));
}

function valueSize(value: Wire): number {
  if ("S" in value) return Buffer.byteLength(value.S);
  if ("B" in value) return Buffer.byteLength(value.B, "base64");
  if ("N" in value) return numberSize(value.N);
  if ("SS" in value) return sum(value.SS.map((S: string) => valueSize({ S })));
  if ("BS" in value) return sum(value.BS.map((B: string) => valueSize({ B })));
  if ("NS" in value) return sum(value.NS.map(numberSize));
  // A list or a map takes three bytes, and one more for each element.
  if ("L" in value) return 3 + value.L.length + sum(value.L.map(valueSize));
  if ("M" in value) return 3 + Object.keys(value.M).length + itemSize(value.M);
  return 1;
}

/** A byte for each two significant digits, one more, and one for a minus sign. */
function numberSize(number: string) {
  const digits = number.replace(/e.*|\D/gi, "").replace(/^0+|0+$/g, "");
  return Math.ceil(digits.length / 2) + 1 + (number.startsWith("-") ? 1 : 0);
}

/** One GetItem, or one page of a Query or Scan: sizes add up before rounding, and a miss is not free. */
export function readUnits(items: (Item | undefined)[], consistent = false) {
  const units = Math.max(1, Math.ceil(sum(items.map((item) => itemSize(item))) / READ_UNIT_BYTES));
  return consistent ? units : units / 2;
}

/** A write to the table itself: the larger of the item's two forms, however little changed. */
export function writeUnits(before?: Item, after?: Item) {
  return Math.max(1, Math.ceil(Math.max(itemSize(before), itemSize(after)) / WRITE_UNIT_BYTES));
}

/** What a successful write costs in all the table's indexes. */
export function indexWriteUnits(table: TableDescription, before?: Item, after?: Item) {
  const indexes = [...(table.GlobalSecondaryIndexes ?? []), ...(table.LocalSecondaryIndexes ?? [])];
  return sum(
    indexes.map((index) => {
      const [old, next] = [before, after].map((item) => entryIn(table, index, item));
      if (isDeepStrictEqual(old, next)) return 0;
      const moved = old && next && keyNames(index).some((name) => !isDeepStrictEqual(old[name], next[name]));
      return moved ? writeUnits(old) + writeUnits(next) : writeUnits(old, next);
    }),
  );
}

export const keyNames = ({ KeySchema = [] }: Pick<TableDescription, "KeySchema">) =>
  KeySchema.map(({ AttributeName }) => String(AttributeName));

export const pick = (item: Item, names: string[]): Item =>
  Object.fromEntries(Object.entries(item).filter(([name]) => names.includes(name)));

function entryIn(table: TableDescription, index: GlobalSecondaryIndexDescription, item?: Item) {
  if (!item || keyNames(index).some((name) => !(name in item))) return undefined;
  if (index.Projection?.ProjectionType === "ALL") return item;
  return pick(item, [...keyNames(table), ...keyNames(index), ...(index.Projection?.NonKeyAttributes ?? [])]);
}
