import { lambdaCallPrice } from "../../../cli/plan/lambdas.js";
import { PRICES } from "../../../cli/plan/prices.js";
import { cheaperInRealConditions, cheaperOf } from "../prompts/billing.js";
import type { Cost, Replay, Usage } from "../results.js";

const MILLION = 1e6;
const LAMBDA_CALL = lambdaCallPrice("Summaries");

const onTable = ({ writeUnits, readUnits }: Usage) =>
  writeUnits * PRICES.writeUnit + readUnits * PRICES.readUnit;

/** US dollars for a million exchanges, of two turns each. */
export function dollarsOf({ exchange, summary }: Cost) {
  const table = MILLION * onTable(exchange);
  const appSync = MILLION * exchange.appSyncRequests * PRICES.appSyncRequest;
  const summaries = summary ? MILLION * (onTable(summary) + LAMBDA_CALL) * (2 / summary.everyTurns) : 0;
  return { table, summaries, appSync, total: table + summaries + appSync };
}

/** US dollars for a million exchanges of a sample: its store, and its history tokens. */
export function billOf(replay: Replay) {
  const scale = MILLION / replay.exchanges;
  const services = replay.appSyncRequests * PRICES.appSyncRequest + replay.summaries * LAMBDA_CALL;
  const store = (MILLION / replay.meteredExchanges) * (onTable(replay) + services);
  const history = scale * cheaperOf(replay) * PRICES.inputToken;
  return {
    store,
    history,
    total: store + history,
    uncached: store + scale * replay.uncached * PRICES.inputToken,
    real: store + scale * cheaperInRealConditions(replay) * PRICES.inputToken,
  };
}
