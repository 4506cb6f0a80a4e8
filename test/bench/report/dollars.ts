import { LAMBDA_GB, LAMBDA_SECONDS, PRICES } from "../../../cli/plan/prices.js";
import type { Cost, Usage } from "../results.js";

const MILLION = 1e6;
const LAMBDA_CALL = PRICES.lambdaRequest + LAMBDA_SECONDS * LAMBDA_GB * PRICES.lambdaGbSecond;

const onTable = ({ writeUnits, readUnits }: Usage) =>
  writeUnits * PRICES.writeUnit + readUnits * PRICES.readUnit;

/** US dollars for a million exchanges, of two turns each. */
export function dollarsOf({ exchange, summary }: Cost) {
  const table = MILLION * onTable(exchange);
  const appSync = MILLION * exchange.appSyncRequests * PRICES.appSyncRequest;
  const summaries = summary ? MILLION * (onTable(summary) + LAMBDA_CALL) * (2 / summary.everyTurns) : 0;
  return { table, summaries, appSync, total: table + summaries + appSync };
}
