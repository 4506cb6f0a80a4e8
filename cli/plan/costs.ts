import { lambdaCallPrice, type PlannedFunction } from "./lambdas.js";
import { PRICES } from "./prices.js";
import type { Rates } from "./rates.js";

/** In US dollars. */
export interface Bill {
  readonly dynamodbWrites: number;
  readonly dynamodbReads: number;
  readonly storage: number;
  readonly appSync: number;
  readonly lambda: number;
  readonly s3: number;
  readonly xRay: number;
  readonly total: number;
}

export interface Costs {
  readonly onDemand: Bill;
  readonly provisioned: Bill;
}

export const HOURS_PER_MONTH = 730;
export const TARGET_UTILIZATION = 0.7;

/** The standard tier's 48 hours, and as long again before DynamoDB deletes an item. */
const STORED_HOURS = 96;

export function costsOf(rates: Rates, hours: number): Costs {
  const seconds = hours * 3600;
  const writes = rates.tableWrites + rates.indexWrites + rates.listWrites;
  const writtenGb = (rates.storedBytes * seconds) / 1e9;
  const lambda = Object.entries(rates.callsByFunction).reduce(
    (sum, [name, calls]) => sum + calls * lambdaCallPrice(name as PlannedFunction),
    0,
  );
  const appSync =
    rates.apiRequests * PRICES.appSyncRequest +
    rates.realtimeMessages * PRICES.realtimeMessage +
    rates.connectionMinutes * PRICES.connectionMinute;

  const bill = (dynamodbWrites: number, dynamodbReads: number): Bill => {
    const parts = {
      dynamodbWrites,
      dynamodbReads,
      storage: writtenGb * (STORED_HOURS / HOURS_PER_MONTH) * PRICES.storageGbMonth,
      appSync: appSync * seconds,
      lambda: lambda * seconds,
      s3: rates.bucketLists * seconds * PRICES.s3List,
      xRay: rates.traces * seconds * PRICES.xRayTrace,
    };
    return { ...parts, total: Object.values(parts).reduce((sum, part) => sum + part) };
  };
  const provisionedHours = (units: number): number => Math.ceil(units / TARGET_UTILIZATION) * hours;
  return {
    onDemand: bill(writes * seconds * PRICES.writeUnit, rates.reads * seconds * PRICES.readUnit),
    provisioned: bill(
      provisionedHours(writes) * PRICES.provisionedWriteHour,
      provisionedHours(rates.reads) * PRICES.provisionedReadHour,
    ),
  };
}
